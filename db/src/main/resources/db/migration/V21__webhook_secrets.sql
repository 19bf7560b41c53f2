-- Every secret is now base64, as Standard Webhooks has it. One that was used as its own bytes keeps its key.
UPDATE control.channels SET secret = 'whsec_' || translate(encode(convert_to(secret, 'UTF8'), 'base64'), E'\n', '')
WHERE NOT starts_with(secret, 'whsec_');
