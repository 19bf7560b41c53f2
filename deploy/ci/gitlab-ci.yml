# Add to .gitlab-ci.yml and set PLAN. The CI/CD variable PGTRIAL_REPOSITORY is the URL of your copy of
# pgtrial. With PGTRIAL_SERVER and the masked PGTRIAL_TOKEN the plan runs on your agents; without them it
# runs in the job's container, which is noisy and needs wider limits.
pgtrial:
  image: maven:3-eclipse-temurin-25
  timeout: 1h
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    PLAN: db/performance.yaml
    # Set this to a folder of .sql files, and the plan can compare the merge request with its base.
    MIGRATIONS: ""
  script:
    - git clone --depth 1 "$PGTRIAL_REPOSITORY" .pgtrial
    - if [ -n "$MIGRATIONS" ]; then .pgtrial/deploy/ci/split-migrations.sh "$CI_MERGE_REQUEST_DIFF_BASE_SHA" "$MIGRATIONS"; fi
    - >-
      .pgtrial/pgtrial run "$PLAN"
      --label "commit=$CI_COMMIT_SHA" --label "branch=$CI_COMMIT_REF_NAME"
      --markdown pgtrial-report/report.md --junit pgtrial-report/junit.xml
  # Shows an inconclusive gate as a warning. Remove it to block the merge instead.
  allow_failure:
    exit_codes: [3]
  artifacts:
    when: always
    paths: [pgtrial-report]
    reports:
      junit: pgtrial-report/junit.xml
