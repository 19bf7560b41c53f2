# Copy to .github/workflows/ and set PLAN. The repository variable PGTRIAL_REPOSITORY names your copy of
# pgtrial, as owner/name; if it is private, the secret PGTRIAL_REPOSITORY_TOKEN must be able to read it.
# With the variable PGTRIAL_SERVER and the secret PGTRIAL_TOKEN the plan runs on
# your agents; without them it runs on the runner, which is noisy and needs wider limits.
name: pgtrial

on:
  pull_request:

permissions:
  contents: read

# A new push cancels the job, and pgtrial then cancels its run.
concurrency:
  group: pgtrial-${{ github.ref }}
  cancel-in-progress: true

env:
  PLAN: db/performance.yaml
  # Set this to a folder of .sql files, and the plan can compare the pull request with its base branch.
  MIGRATIONS: ""

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.PGTRIAL_REPOSITORY }}
          path: .pgtrial
          # The job's own token cannot read another private repository.
          token: ${{ secrets.PGTRIAL_REPOSITORY_TOKEN || github.token }}
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
          cache: maven
      - name: Split the migrations
        if: ${{ env.MIGRATIONS != '' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: .pgtrial/deploy/ci/split-migrations.sh "$BASE" "$MIGRATIONS"
      - name: Run the plan
        env:
          PGTRIAL_SERVER: ${{ vars.PGTRIAL_SERVER }}
          PGTRIAL_TOKEN: ${{ secrets.PGTRIAL_TOKEN }}
          # GITHUB_SHA is a temporary merge commit, which no branch keeps.
          COMMIT: ${{ github.event.pull_request.head.sha }}
        # exec, so that the runner's signal reaches pgtrial and not a shell in between.
        run: >-
          exec .pgtrial/pgtrial run "$PLAN"
          --label "commit=$COMMIT" --label "branch=$GITHUB_HEAD_REF"
          --markdown "$GITHUB_STEP_SUMMARY" --junit pgtrial-report/junit.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: pgtrial-report
          path: pgtrial-report
