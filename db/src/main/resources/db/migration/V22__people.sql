-- Runs belong to a name, so each person whom a provider vouches for has a name that nobody else ever gets.
CREATE TABLE control.people (
    name    text PRIMARY KEY,
    issuer  text,
    subject text,
    UNIQUE (issuer, subject),
    CHECK ((issuer IS NULL) = (subject IS NULL))
);

-- Several people may have shared a name until now, so those names go to nobody, and everybody signs in again.
INSERT INTO control.people (name) SELECT DISTINCT submitted_by FROM control.runs WHERE starts_with(submitted_by, 'sso:');
DELETE FROM control.sessions WHERE person IS NOT NULL;
