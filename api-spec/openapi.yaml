openapi: 3.1.0
info:
  title: pgtrial
  version: "1"
  summary: Controlled experiments on PostgreSQL
  description: |
    Submit a plan to `POST /runs`, wait with `GET /runs/{id}?wait=30s`, then read `GET /runs/{id}/report`.

    A `viewer` token may read; a `submitter` may also submit runs and cancel its own; an `agent` token may enrol agents;
    an `admin` may do all that, and manage tokens and agents. After 429 or 503, wait for `Retry-After` and try again.

    Errors follow RFC 9457. Later versions add fields, so ignore those that you do not know.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: /api/v1
security:
  - token: []
tags:
  - {name: runs, description: "Plans, their runs and the results."}
  - {name: warehouse, description: "History, imported results and capacity."}
  - {name: agents, description: "The fleet, and the protocol by which agents pull work and push results."}
  - {name: nightly, description: "Schedules, and the channels that notifications go to."}
  - {name: tokens, description: Who may call.}
  - {name: specification, description: This document and the plan's schema. They need no token.}

paths:
  /plans/validate:
    post:
      tags: [runs]
      operationId: validatePlan
      summary: Check a plan without running it
      requestBody: {$ref: "#/components/requestBodies/Plan"}
      responses:
        "200":
          description: The plan is valid. Its settings are checked against the binaries only when it runs.
          content: {application/json: {schema: {$ref: "#/components/schemas/PlanSummary"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "413": {$ref: "#/components/responses/TooLarge"}

  /runs:
    post:
      tags: [runs]
      operationId: submitRun
      summary: Run a plan
      parameters:
        - name: Idempotency-Key
          in: header
          description: A repeat of the same plan, by the same submitter under the same key, gives the first run and starts no other.
          schema: {type: string, minLength: 1, maxLength: 200}
      requestBody: {$ref: "#/components/requestBodies/Plan"}
      responses:
        "201":
          description: The run is queued.
          headers:
            Location: {required: true, schema: {type: string}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "409":
          description: The idempotency key was used for another plan.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422":
          description: No enrolled agent has the labels, targets and datasets that the plan names.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    get:
      tags: [runs]
      operationId: listRuns
      summary: List runs, newest first
      parameters:
        - name: label
          in: query
          description: "`key:value`. Repeat it to require several."
          schema: {type: array, items: {type: string, pattern: "^[^:]+:"}}
        - {name: status, in: query, schema: {$ref: "#/components/schemas/RunStatus"}}
        - name: since
          in: query
          description: Submitted at or after this instant (`2026-12-01T08:00:00Z`) or UTC date (`2026-12-01`), or within this long (`7d`).
          schema: {type: string}
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of runs.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Run"}}
                  next_cursor: {$ref: "#/components/schemas/Cursor"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /runs/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      tags: [runs]
      operationId: getRun
      summary: A run's status and progress
      parameters:
        - $ref: "#/components/parameters/wait"
      responses:
        "200":
          description: The run, as soon as it has ended or the wait is over.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}
    delete:
      tags: [runs]
      operationId: deleteRun
      summary: Remove an ended run for good
      description: Its plan, its results and its points of history go with it. Only its submitter or an admin may do this.
      responses:
        "204": {description: It is gone.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: The run has not ended.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  /runs/{id}/cancel:
    parameters:
      - $ref: "#/components/parameters/id"
    post:
      tags: [runs]
      operationId: cancelRun
      summary: Cancel a run
      description: A running run becomes `cancelled` once its agent has stopped. Its trials are kept. A run that has ended is left as it is.
      responses:
        "200":
          description: The run as it is now.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /runs/{id}/trials:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      tags: [runs]
      operationId: listTrials
      summary: A run's ended trials, in the order in which they ended
      description: Paging gives each trial once, also while several hosts are at work.
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of trials.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Trial"}}
                  next_cursor: {$ref: "#/components/schemas/Cursor"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /runs/{id}/report:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      tags: [runs]
      operationId: getReport
      summary: A run's verdicts, with every trial behind them
      parameters:
        - name: format
          in: query
          description: "`csv` has a row for each variant in each scenario, `trials-csv` one for each trial."
          schema: {type: string, enum: [json, html, markdown, junit, csv, trials-csv], default: json}
      responses:
        "200":
          description: The report. `comparisons`, `results` and `gates` are empty until the run has ended.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Report"}}
            text/html: {}
            text/markdown: {}
            application/xml: {}
            text/csv: {}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /runs/{id}/comparisons:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      tags: [runs]
      operationId: compareRun
      summary: Compare with another baseline, or with another run
      description: Give exactly one of the two parameters.
      parameters:
        - {name: baseline, in: query, description: A variant of this run. The comparisons are paired., schema: {type: string}}
        - {name: baseline_run, in: query, description: Another run. The comparisons are unpaired., schema: {type: string, format: uuid}}
      responses:
        "200":
          description: The comparisons.
          content:
            application/json:
              schema:
                type: object
                required: [run, baseline_run, paired, margin, comparisons, notes]
                properties:
                  run: {type: string, format: uuid}
                  baseline_run: {type: string, format: uuid}
                  paired: {type: boolean}
                  margin: {type: number}
                  comparisons: {type: array, items: {$ref: "#/components/schemas/Comparison"}}
                  notes: {type: array, items: {type: string}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: A run has not ended.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "422":
          description: The runs have nothing in common, or the run was imported and cannot be paired.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  /runs/{id}/events:
    parameters:
      - $ref: "#/components/parameters/id"
    get:
      tags: [runs]
      operationId: followRun
      summary: Follow a run, as server-sent events
      description: |
        | event | data | when |
        | --- | --- | --- |
        | `progress` | `Run` | it changes, and at least every 15 s |
        | `sample` | `TrialSample` | a running trial has another second |
        | `trial` | `Trial` | a trial has ended; those that ended earlier come first |
        | `end` | `Run` | the run has ended; the stream then closes |

        If the stream closes without `end`, open it again with `Last-Event-ID`. A few events may then repeat.
      parameters:
        - {name: Last-Event-ID, in: header, schema: {type: integer, format: int64}}
      responses:
        "200":
          description: The stream.
          content: {text/event-stream: {}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /runs/{id}/annotation:
    parameters:
      - $ref: "#/components/parameters/id"
    post:
      tags: [runs]
      operationId: annotateRun
      summary: Annotate a run, or exclude it without deleting it
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: A part that is absent or null stays as it is.
              properties:
                text: {type: [string, "null"], maxLength: 2000, description: Empty to remove it.}
                excluded: {type: [boolean, "null"]}
      responses:
        "200":
          description: The run as it is now.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /runs/{id}/acceptance:
    parameters:
      - $ref: "#/components/parameters/id"
    put:
      tags: [nightly]
      operationId: acceptRun
      summary: Accept a run that was past the limit of a gate against history
      description: Later runs are judged against its level. Only its submitter or an admin may do this.
      responses:
        "200":
          description: The acceptance.
          content:
            application/json:
              schema:
                type: object
                required: [run_id, accepted_by, accepted_at]
                properties:
                  run_id: {type: string, format: uuid}
                  accepted_by: {type: string}
                  accepted_at: {$ref: "#/components/schemas/Instant"}
        "409":
          description: The run is excluded, or has no point past such a limit.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      tags: [nightly]
      operationId: withdrawAcceptance
      summary: Withdraw a run's acceptance
      responses:
        "204": {description: The run is not accepted.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /history:
    get:
      tags: [warehouse]
      operationId: listHistory
      summary: Series of results over time, with their change points
      parameters:
        - {name: plan, in: query, schema: {type: string}}
        - {name: workload, in: query, schema: {type: string}}
        - {name: scenario, in: query, schema: {type: string}}
        - {name: variant, in: query, schema: {type: string}}
        - {name: host, in: query, schema: {type: string}}
        - name: label
          in: query
          description: "`key:value`. Only the points of runs with it, with change points found among those alone."
          schema: {type: array, items: {type: string, pattern: "^[^:]+:"}}
        - {name: points, in: query, description: "How many of each series' latest. A page has at most 10,000 in all.", schema: {type: integer, minimum: 1, maximum: 10000, default: 100}}
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of series.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/History"}}
                  next_cursor: {$ref: "#/components/schemas/Cursor"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /imports:
    post:
      tags: [warehouse]
      operationId: importRuns
      summary: Keep the text output of pgbench as one run
      description: Send JSON, or send the text as it is and the rest in the query. JSON takes nothing from the query.
      parameters:
        - {name: name, in: query, schema: {type: string}}
        - {name: workload, in: query, schema: {type: string}}
        - {name: variant, in: query, schema: {type: string}}
        - {name: host, in: query, schema: {type: string}}
        - {name: label, in: query, description: "`key:value`; may be repeated.", schema: {type: array, items: {type: string}}}
        - {name: measured_at, in: query, description: A date or an instant., schema: {type: string}}
      requestBody:
        required: true
        content:
          text/plain: {}
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: {type: string}
                name: {type: [string, "null"], default: pgbench, description: Stands for the plan's name.}
                labels: {type: [object, "null"], additionalProperties: {type: string}}
                workload: {type: [string, "null"], description: "Default: the script's name."}
                variant: {type: [string, "null"], description: "Default: pg and the server's major version, if the text has it."}
                host: {type: [string, "null"], default: unknown}
                measured_at: {$ref: "#/components/schemas/OptionalInstant"}
      responses:
        "200":
          description: Those of its runs that were new are stored.
          content:
            application/json:
              schema:
                type: object
                required: [run_id, added, known, warnings]
                properties:
                  run_id: {type: [string, "null"], format: uuid, description: "Null if nothing was new."}
                  added: {type: integer}
                  known: {type: integer}
                  warnings: {type: array, items: {type: string}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /capacity:
    get:
      tags: [warehouse]
      operationId: getCapacity
      summary: The organisation's headroom and cost
      parameters:
        - {name: format, in: query, schema: {type: string, enum: [json, html, markdown, csv], default: json}}
      responses:
        "200":
          description: The planner's file, set against the latest measurements.
          content:
            application/json: {schema: {$ref: "#/components/schemas/CapacityReport"}}
            text/html: {}
            text/markdown: {}
            text/csv: {}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      tags: [warehouse]
      operationId: replaceDemand
      summary: Replace the planner's file
      requestBody:
        required: true
        description: YAML, JSON or CSV, whatever the content type says. CSV has only services, and keeps the rest of the last file. See docs/capacity.md.
        content:
          application/yaml:
            example: |
              prices: {large: 620}
              services:
                - {service: payments, plan: payments-mix, workload: mix, variant: pg17, instance_class: large, instances: 2, peak_tps: 1800}
          application/json: {}
          text/csv: {}
      responses:
        "200":
          description: The report that follows from it.
          content: {application/json: {schema: {$ref: "#/components/schemas/CapacityReport"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /agents:
    get:
      tags: [agents]
      operationId: listAgents
      summary: List the enrolled agents
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of agents.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Agent"}}
                  next_cursor: {$ref: "#/components/schemas/Cursor"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      tags: [agents]
      operationId: enrolAgent
      summary: Enrol an agent
      description: Needs a token of the role `agent` or `admin`. The agent uses the token in the answer from then on.
      requestBody: {$ref: "#/components/requestBodies/Host"}
      responses:
        "201":
          description: The agent's identity. The token cannot be read again.
          content:
            application/json:
              schema:
                type: object
                required: [id, token]
                properties:
                  id: {type: string, format: uuid}
                  token: {type: string}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /agents/{id}:
    parameters:
      - $ref: "#/components/parameters/id"
    delete:
      tags: [agents]
      operationId: removeAgent
      summary: Revoke an agent's token
      responses:
        "204": {description: It is no longer enrolled. Its results stay.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /agents/{id}/drain:
    parameters:
      - $ref: "#/components/parameters/id"
    post:
      tags: [agents]
      operationId: drainAgent
      summary: Let an agent finish its assignment, and give it no new one
      responses:
        "200":
          description: The agent as it is now.
          content: {application/json: {schema: {$ref: "#/components/schemas/Agent"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /agents/{id}/resume:
    parameters:
      - $ref: "#/components/parameters/id"
    post:
      tags: [agents]
      operationId: resumeAgent
      summary: Give a drained agent work again
      responses:
        "200":
          description: The agent as it is now.
          content: {application/json: {schema: {$ref: "#/components/schemas/Agent"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /agents/{id}/host:
    parameters:
      - $ref: "#/components/parameters/id"
    put:
      tags: [agents]
      operationId: describeHost
      summary: Replace what an agent reports about its host
      requestBody: {$ref: "#/components/requestBodies/Host"}
      responses:
        "204": {description: Stored.}
        "409":
          description: The name is not the one that it enrolled with.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /agents/{id}/lease:
    parameters:
      - $ref: "#/components/parameters/id"
    post:
      tags: [agents]
      operationId: leaseAssignment
      summary: Wait for an assignment
      description: Asking gives up any assignment that the agent still holds, so send all spooled batches first.
      parameters:
        - $ref: "#/components/parameters/wait"
      responses:
        "200":
          description: The agent holds this assignment.
          content: {application/json: {schema: {$ref: "#/components/schemas/Assignment"}}}
        "204": {description: There was no work within the wait.}
        "409":
          description: The agent and the service are not of one minor version.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /assignments/{id}/attempts/{attempt}/heartbeat:
    parameters:
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/attempt"
    post:
      tags: [agents]
      operationId: heartbeat
      summary: Renew a lease, report progress and learn of a cancellation
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [activity]
              properties:
                activity: {type: string}
                seconds_left: {type: [integer, "null"]}
      responses:
        "200":
          description: The lease is renewed.
          content:
            application/json:
              schema:
                type: object
                required: [stop]
                properties:
                  stop: {type: boolean, description: The run was cancelled or timed out. End the attempt now.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: The lease is lost. End the attempt now.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  /assignments/{id}/attempts/{attempt}/batches/{number}:
    parameters:
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/attempt"
      - {name: number, in: path, required: true, description: Counted from 1 within the attempt., schema: {type: integer, minimum: 1}}
    put:
      tags: [agents]
      operationId: storeBatch
      summary: Store results
      description: A repeated batch changes nothing. Batches are accepted after the lease is lost, so that no result is.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}
      responses:
        "204": {description: "The batch is stored, now or earlier."}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: An earlier batch is missing.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  /assignments/{id}/attempts/{attempt}/looks/{round}:
    parameters:
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/attempt"
      - {name: round, in: path, required: true, description: One of a scenario's `looks` other than its last., schema: {type: integer, minimum: 1}}
    get:
      tags: [agents]
      operationId: look
      summary: Ask which scenarios may stop after a round
      responses:
        "200":
          description: If it is settled, end the attempt as `completed`.
          content:
            application/json:
              schema:
                type: object
                required: [settled]
                properties:
                  settled: {type: boolean, description: No scenario needs more rounds.}
                  finished:
                    type: array
                    description: The scenarios that need no more rounds.
                    items: {type: object, required: [workload, scenario], properties: {workload: {type: string}, scenario: {type: string}}}
                  focus:
                    type: array
                    description: The scenarios in which only some queries need more rounds.
                    items: {type: object, required: [workload, scenario, queries], properties: {workload: {type: string}, scenario: {type: string}, queries: {type: array, items: {type: string}}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409":
          description: The round's batches are not all stored.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  /sign-in-links:
    post:
      tags: [tokens]
      operationId: createSignInLink
      summary: Make a link that signs a browser in to the pages, as this token
      responses:
        "201":
          description: It works for an hour.
          content:
            application/json:
              schema:
                type: object
                required: [path, expires_at]
                properties:
                  path: {type: string, description: On this service.}
                  expires_at: {$ref: "#/components/schemas/Instant"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /schedules:
    get:
      tags: [nightly]
      operationId: listSchedules
      summary: List the schedules
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of schedules.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Schedule"}}
                  next_cursor: {$ref: "#/components/schemas/Cursor"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /schedules/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}, description: "Up to 100 letters, digits and . _ -"}
    put:
      tags: [nightly]
      operationId: putSchedule
      summary: Create or replace a schedule
      description: Its runs are submitted as the caller's token. Only its owner or an admin may replace or delete it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [cron, plan]
              properties:
                cron: {type: string, examples: ["0 2 * * *"], description: "Five fields, as in crontab."}
                zone: {type: [string, "null"], default: UTC, examples: [Europe/Berlin]}
                plan: {type: string, description: The plan as YAML or JSON.}
      responses:
        "200":
          description: The schedule.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Schedule"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "413": {$ref: "#/components/responses/TooLarge"}
    get:
      tags: [nightly]
      operationId: getSchedule
      summary: Read a schedule
      responses:
        "200":
          description: The schedule.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Schedule"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}
    delete:
      tags: [nightly]
      operationId: deleteSchedule
      summary: Delete a schedule
      responses:
        "204": {description: It is gone.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /channels:
    get:
      tags: [nightly]
      operationId: listChannels
      summary: List the channels
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of channels.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Channel"}}
                  next_cursor: {$ref: "#/components/schemas/Cursor"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /channels/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}, description: "Up to 100 letters, digits and . _ -"}
    put:
      tags: [nightly]
      operationId: putChannel
      summary: Create or replace a channel
      description: Channels are for admins only. The URL and the secret cannot be read again.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [url]
              properties:
                url: {type: string, examples: ["https://hooks.example.com/pgtrial"]}
                format: {type: [string, "null"], enum: [json, slack, null], default: json}
                secret: {type: [string, "null"], description: "Signs each message as Standard Webhooks has it. It is base64, with or without `whsec_` before it."}
      responses:
        "200":
          description: The channel.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Channel"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "413": {$ref: "#/components/responses/TooLarge"}
    get:
      tags: [nightly]
      operationId: getChannel
      summary: Read a channel
      responses:
        "200":
          description: The channel.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Channel"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}
    delete:
      tags: [nightly]
      operationId: deleteChannel
      summary: Delete a channel
      responses:
        "204": {description: It is gone.}
        "409":
          description: A schedule or an unfinished run notifies it.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /tokens:
    get:
      tags: [tokens]
      operationId: listTokens
      summary: List the tokens, without their secrets
      parameters:
        - $ref: "#/components/parameters/cursor"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of tokens.
          content:
            application/json:
              schema:
                type: object
                required: [items, next_cursor]
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Token"}}
                  next_cursor: {$ref: "#/components/schemas/Cursor"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      tags: [tokens]
      operationId: createToken
      summary: Create a token
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, role]
              properties:
                name: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_.@-]{0,99}$"}
                role: {$ref: "#/components/schemas/Role"}
                expires_in: {type: [string, "null"], default: 90d, examples: [12h, 30d, never]}
      responses:
        "201":
          description: The token, which cannot be read again.
          content:
            application/json:
              schema:
                type: object
                required: [name, role, expires_at, token]
                properties:
                  name: {type: string}
                  role: {$ref: "#/components/schemas/Role"}
                  expires_at: {$ref: "#/components/schemas/OptionalInstant"}
                  token: {type: string}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "409":
          description: A token that is not revoked has the name.
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  /tokens/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}}
    delete:
      tags: [tokens]
      operationId: revokeToken
      summary: Revoke a token
      responses:
        "204": {description: It no longer works.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "429": {$ref: "#/components/responses/Unavailable"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "404": {$ref: "#/components/responses/NotFound"}

  /openapi.yaml:
    get:
      tags: [specification]
      operationId: getSpecification
      summary: This document
      security: []
      responses:
        "200":
          description: OpenAPI 3.1.
          content: {application/yaml: {}}

  /plan.schema.json:
    get:
      tags: [specification]
      operationId: getPlanSchema
      summary: The JSON Schema of a plan, for editors
      security: []
      responses:
        "200":
          description: JSON Schema 2020-12.
          content: {application/json: {schema: {}}}

  /docs:
    get:
      tags: [specification]
      operationId: browseSpecification
      summary: This document as a page
      security: []
      responses:
        "200":
          description: A page from which the routes can be tried.
          content: {text/html: {}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: string, format: uuid}}
    attempt: {name: attempt, in: path, required: true, schema: {type: integer, minimum: 1}}
    cursor: {name: cursor, in: query, description: The `next_cursor` of the page before., schema: {type: string}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    wait:
      name: wait
      in: query
      description: How long to block, such as `30s`. A wait of more than 10 minutes is cut to that.
      schema: {type: string, default: 0s}

  requestBodies:
    Plan:
      required: true
      description: YAML or JSON, whatever the content type says, of at most 8 MiB. The service reads no files, so SQL is given as text.
      content:
        application/yaml:
          schema: {$ref: plan.schema.json}
          example: |
            name: pg17-vs-pg18
            rounds: 6
            variants:
              - postgres: 17
              - postgres: 18
            workloads:
              - {name: bitmap, type: bitmap-scan, rows: 250000}
        application/json:
          schema: {$ref: plan.schema.json}
    Host:
      required: true
      content: {application/json: {schema: {$ref: "#/components/schemas/Host"}}}

  responses:
    BadRequest:
      description: The request is wrong. For a plan, `errors` lists everything wrong with it.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unauthorized:
      description: The token is missing, unknown, expired or revoked.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Forbidden:
      description: The token may not do this.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    NotFound:
      description: There is no such thing.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Unavailable:
      description: The service is overloaded, or its warehouse does not answer.
      headers:
        Retry-After: {required: true, description: Seconds., schema: {type: integer}}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    TooLarge:
      description: The body is too large.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  schemas:
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors:
          type: array
          items:
            type: object
            required: [place, message]
            properties:
              place: {type: string, examples: ["workloads[1].clients"]}
              line: {type: [integer, "null"]}
              found: {type: [string, "null"], description: The offending value or key.}
              message: {type: string}

    Cursor: {type: [string, "null"], description: Null on the last page.}
    Texts: {type: object, additionalProperties: {type: string}}
    Instant: {type: string, format: date-time}
    OptionalInstant: {type: [string, "null"], format: date-time}
    RunStatus:
      type: string
      enum: [queued, running, completed, failed, cancelled]
      description: "`completed` means that every trial was tried; `outcome` says how that went."
    Outcome:
      enum: [passed, failed, inconclusive, error, null]
      description: Null until the run has ended.
    TrialStatus: {type: string, enum: [valid, invalid, failed, unsupported]}
    MetricName: {type: string, examples: [elapsed_ms, tps, latency_p99_ms]}

    PlanSummary:
      type: object
      required: [name, variants, baseline, scenarios, rounds, looks, trials, gates, least_duration_seconds]
      properties:
        name: {type: string}
        variants:
          type: array
          items:
            type: object
            required: [name, postgres, target, settings]
            properties:
              name: {type: string}
              postgres: {type: [string, "null"]}
              target: {type: [string, "null"]}
              settings: {$ref: "#/components/schemas/Texts"}
        baseline: {type: string}
        scenarios:
          type: array
          items:
            type: object
            required: [workload, scenario, metric, variants]
            properties:
              workload: {type: string}
              scenario: {type: string}
              metric: {$ref: "#/components/schemas/MetricName"}
              variants: {type: array, items: {type: string}}
              looks: {type: array, items: {type: integer}, description: The rounds after which this scenario may end.}
              interleave: {type: string, examples: ["off", auto, 200ms]}
              why_whole: {type: [string, "null"], description: "Why `auto` will run whole trials, if the plan alone shows it."}
        rounds: {type: integer, description: "At most, in any scenario."}
        looks: {type: array, items: {type: integer}, description: The rounds after which any scenario may end.}
        trials: {type: integer, description: "At most, on one host."}
        gates: {type: integer, description: Counted for each variant and scenario that one covers.}
        least_duration_seconds: {type: integer, description: Warm-ups and durations alone.}

    Run:
      type: object
      required: [id, name, labels, status, outcome, reason, seed, progress, imported, excluded, annotation, submitted_by, submitted_at, started_at, ended_at]
      properties:
        id: {type: string, format: uuid}
        name: {type: string}
        labels: {$ref: "#/components/schemas/Texts"}
        status: {$ref: "#/components/schemas/RunStatus"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        reason: {type: [string, "null"], description: Why the outcome is `error`.}
        seed: {type: integer, format: int64}
        progress:
          type: object
          required: [trials_done, trials_total, activity, seconds_left]
          properties:
            trials_done: {type: integer}
            trials_total: {type: integer, description: A run that stops early does fewer.}
            activity: {type: [string, "null"], description: "What it is doing, or why it waits."}
            seconds_left: {type: [integer, "null"], description: An estimate from the trials so far.}
        imported: {type: boolean, description: From the output of pgbench.}
        excluded: {type: boolean, description: "Kept out of change points and capacity."}
        annotation: {type: [string, "null"]}
        submitted_by: {type: string, description: The name of the token.}
        submitted_at: {$ref: "#/components/schemas/Instant"}
        started_at: {$ref: "#/components/schemas/OptionalInstant"}
        ended_at: {$ref: "#/components/schemas/OptionalInstant"}

    Report:
      type: object
      required: [id, name, labels, status, outcome, reason, seed, margin, imported, excluded, annotation, submitted_by, submitted_at, comparisons, results, gates, best_variants, capacities, scalability, notes, trials]
      properties:
        id: {type: string, format: uuid}
        name: {type: string}
        labels: {$ref: "#/components/schemas/Texts"}
        status: {$ref: "#/components/schemas/RunStatus"}
        outcome: {$ref: "#/components/schemas/Outcome"}
        reason: {type: [string, "null"]}
        seed: {type: integer, format: int64}
        margin: {type: number, examples: [0.05]}
        imported: {type: boolean, description: From the output of pgbench.}
        excluded: {type: boolean, description: "Kept out of change points and capacity."}
        annotation: {type: [string, "null"]}
        submitted_by: {type: string, description: The name of the token.}
        submitted_at: {$ref: "#/components/schemas/Instant"}
        started_at: {$ref: "#/components/schemas/OptionalInstant"}
        ended_at: {$ref: "#/components/schemas/OptionalInstant"}
        comparisons: {type: array, items: {$ref: "#/components/schemas/Comparison"}}
        results: {type: array, items: {$ref: "#/components/schemas/Result"}}
        gates: {type: array, items: {$ref: "#/components/schemas/Gate"}}
        best_variants: {type: array, items: {$ref: "#/components/schemas/BestVariant"}}
        capacities: {type: array, items: {$ref: "#/components/schemas/Capacity"}}
        scalability: {type: array, items: {$ref: "#/components/schemas/Scalability"}}
        notes: {type: array, items: {type: string}}
        trials: {type: array, items: {$ref: "#/components/schemas/Trial"}, description: In the order run.}
        statements: {type: [array, "null"], items: {$ref: "#/components/schemas/StatementResult"}, description: "Each query, and each script of a mix, worst first."}
        coverage: {type: array, items: {$ref: "#/components/schemas/Coverage"}, description: For each variant of a workload whose answers are compared.}
        recommendations:
          type: array
          description: One for each host that compared variants, unless the run is an error, or a gate or a capacity is its answer.
          items:
            type: object
            required: [host, variant, advice, postgresql_conf]
            properties:
              host: {type: string}
              variant: {type: string, description: The one to use; the baseline if the run supports no change.}
              advice: {type: string, description: The recommendation and its grounds.}
              postgresql_conf: {type: array, items: {type: string}, description: Its settings as lines of that file; empty unless they are to change.}

    Comparison:
      type: object
      description: A variant against the baseline in one scenario on one host.
      required: [workload, scenario, host, variant, baseline, metric, paired, pairs, baseline_value, variant_value, speedup, speedup_low, speedup_high, verdict, rounds_needed, excluded, failed_transactions, why]
      properties:
        workload: {type: string}
        scenario: {type: string, examples: ["cache=cold,clients=10", default]}
        host: {type: string}
        variant: {type: string}
        baseline: {type: string}
        metric: {$ref: "#/components/schemas/MetricName"}
        paired: {type: boolean, description: "By round. False between two runs, where `pairs` is 0 and all valid trials count."}
        pairs: {type: integer}
        baseline_value: {type: [number, "null"], description: The geometric mean over the pairs.}
        variant_value: {type: [number, "null"], description: The geometric mean over the pairs.}
        speedup: {type: [number, "null"], description: Above 1 when the variant is better.}
        speedup_low: {type: [number, "null"], description: "With `speedup_high`, 95% simultaneous over the scenario's comparisons. Null below 2 pairs."}
        speedup_high: {type: [number, "null"]}
        verdict: {type: string, enum: [better, worse, equivalent, inconclusive]}
        rounds_needed: {type: [integer, "null"], description: About how many rounds in all would settle an inconclusive verdict.}
        to_settle: {type: [string, "null"], description: "For an inconclusive verdict, the cheapest way to settle its scenario."}
        answer: {$ref: "#/components/schemas/Sameness"}
        differing_rows: {type: [array, "null"], items: {type: string}, description: "The first few rows that only one side returned, marked - for the baseline and + for the variant."}
        difference: {type: [string, "null"], description: "For a `sql` workload, how its answer differs."}
        why_not_compared: {type: [string, "null"], description: Present if both sides have valid trials whose figures cannot be compared.}
        slice_drift:
          type: [object, "null"]
          description: Null unless the trials were sliced and their ratio changed within the slices, which puts the size of the speedup in doubt.
          required: [early_speedup, late_speedup]
          properties:
            early_speedup: {type: number, description: The ratio of the throughputs in the first halves of the slices.}
            late_speedup: {type: number, description: The ratio in the second halves.}
        excluded:
          type: object
          description: Trials of the variant and the baseline that were not valid.
          required: [invalid, failed, unsupported]
          properties:
            invalid: {type: integer}
            failed: {type: integer}
            unsupported: {type: integer}
        failed_transactions: {type: integer, description: In all trials of the variant and the baseline.}
        lost_trials: {$ref: "#/components/schemas/LostTrials"}
        why:
          type: object
          required: [differences, moved, asynchronous_io]
          properties:
            differences:
              type: array
              items:
                type: object
                required: [kind, name, baseline, variant]
                properties:
                  kind: {type: string, enum: [version, setting, default, build, setup, plan, rows], description: A `default` is a setting that has its default on both sides.}
                  name: {type: string}
                  baseline: {type: [string, "null"]}
                  variant: {type: [string, "null"]}
                  baseline_source: {type: [string, "null"], description: "Who gave a setting its value, if that is neither the default nor the plan's."}
                  variant_source: {type: [string, "null"]}
            moved:
              type: array
              description: Counters and waits that are shown to differ, as means for each transaction or execution.
              items:
                type: object
                required: [name, baseline, variant]
                properties:
                  name: {type: string, examples: [read_bytes, "wait:backend:IO:DataFileRead"], description: Waits are in milliseconds.}
                  baseline: {type: number}
                  variant: {type: number}
            asynchronous_io: {type: [string, "null"], description: "Why it could not have helped, where the data show that."}
            asynchronous_io_finding:
              type: [object, "null"]
              description: What the sentence in `asynchronous_io` says, for programs.
              required: [cause, gained_anyway]
              properties:
                cause: {type: string, enum: [cached, index_scans_only, workload_cpu_bound, host_cpu_bound, device_saturated]}
                gained_anyway: {type: boolean, description: "The side with asynchronous I/O was better, for some other reason."}
        emulated: {$ref: "#/components/schemas/Emulated"}
        baseline_emulated: {$ref: "#/components/schemas/Emulated"}

    Gate:
      type: object
      description: One limit, judged for one variant in one scenario on one host.
      required: [workload, scenario, host, variant, baseline, metric, kind, limit, observations, estimate, bound, opposite_bound, baseline_value, variant_value, outcome, rounds_needed]
      properties:
        workload: {type: string}
        scenario: {type: string}
        host: {type: string}
        variant: {type: string}
        baseline: {type: [string, "null"], description: For `max_regression`.}
        metric: {$ref: "#/components/schemas/MetricName"}
        kind: {type: string, enum: [max_regression, max, min, answers]}
        statement: {type: [string, "null"], description: "The query or script that the gate names, or `*` for each."}
        detail: {type: [string, "null"], description: "What is broken or differs, or what evidence is lacking. For a gate on each statement, the worst, whose figures these are."}
        coverage: {type: [number, "null"], description: The share of the calls that it judged. Null for a workload without statements.}
        lacks_evidence: {type: [boolean, "null"], description: "It cannot pass whatever its figures say, even under `on_inconclusive: pass`."}
        limit: {type: number, description: "For `max_regression` a share, positive for worse; otherwise in the metric's unit."}
        observations: {type: integer, description: "Pairs for `max_regression`, otherwise valid trials."}
        estimate: {type: [number, "null"], description: In the limit's terms.}
        bound: {type: [number, "null"], description: "One-sided at 95%, on the side of the limit."}
        opposite_bound: {type: [number, "null"], description: "On the other side, 95% over all of the run's gates. A failure rests on it."}
        baseline_value: {type: [number, "null"], description: "For `max_regression`, the geometric mean over the pairs."}
        variant_value: {type: [number, "null"]}
        outcome: {type: string, enum: [passed, failed, inconclusive, error], description: "`error` if there was nothing valid to judge."}
        rounds_needed: {type: [integer, "null"]}
        lost_trials: {$ref: "#/components/schemas/LostTrials"}
        emulated: {$ref: "#/components/schemas/Emulated"}

    LostTrials:
      type: [object, "null"]
      description: |
        The trials that each side lost for a reason that it may have caused. With any, no gate passes, and the only verdict
        is that the side which lost them is worse. Null for a run that 0.1.0 judged.
      required: [baseline, variant]
      properties:
        baseline: {type: integer}
        variant: {type: integer}

    BestVariant:
      type: object
      description: For a scenario in which two variants try different settings on one PostgreSQL.
      required: [workload, scenario, host, variant, metric, value, tied, postgresql_conf]
      properties:
        workload: {type: string}
        scenario: {type: string}
        host: {type: string}
        variant: {type: string}
        metric: {$ref: "#/components/schemas/MetricName"}
        value: {type: number}
        tied: {type: array, items: {type: string}, description: The variants that cannot be told from it.}
        postgresql_conf: {type: array, items: {type: string}, description: Its settings as lines of that file.}

    Capacity:
      type: object
      description: "The highest rate that one variant both achieved and served within the `slo`, on one host."
      required: [workload, scenario, host, variant, instance_class, dataset_version, slo, capacity_tps, at_least, low_tps, high_tps, rounds, searched, rates]
      properties:
        workload: {type: string}
        scenario: {type: string, description: "The swept values other than the rate."}
        host: {type: string}
        variant: {type: string}
        instance_class: {type: string}
        dataset_version: {type: [string, "null"]}
        slo: {$ref: "#/components/schemas/Metrics"}
        capacity_tps: {type: [number, "null"], description: "Null if no rate qualified."}
        at_least: {type: boolean, description: "The highest rate that was tried qualified."}
        low_tps: {type: number, description: "The least that a single round gave; 0 for none."}
        high_tps: {type: number}
        rounds: {type: integer}
        searched: {type: boolean, description: "The rates came from `rate: auto`."}
        rates: {type: array, items: {$ref: "#/components/schemas/Rate"}}
        emulated: {$ref: "#/components/schemas/Emulated"}
        not_established: {type: [string, "null"], description: "Why the trials show neither a capacity nor that no rate meets the `slo`. `capacity_tps` is then null."}
        warnings: {type: array, items: {type: string}, description: "The run's notes that bear on this figure."}

    Rate:
      type: object
      description: "One rate, over all of its valid trials."
      required: [rate, scenario, trials, metrics, qualified]
      properties:
        rate: {type: number}
        scenario: {type: string}
        trials: {type: integer}
        metrics: {$ref: "#/components/schemas/Metrics"}
        qualified: {type: boolean}

    Scalability:
      type: object
      description: "The Universal Scalability Law: tps = one_client_tps * n / (1 + contention * (n - 1) + coherency * n * (n - 1))."
      required: [workload, scenario, host, variant, one_client_tps, contention, coherency, r_squared, worst_error, peak_clients, peak_tps, peak_extrapolated, points]
      properties:
        workload: {type: string}
        scenario: {type: string, description: "The swept values other than the clients."}
        host: {type: string}
        variant: {type: string}
        one_client_tps: {type: number}
        contention: {type: number}
        coherency: {type: number}
        r_squared: {type: number}
        worst_error: {type: number, description: "The largest share by which the curve misses a measured count."}
        peak_clients: {type: [integer, "null"], description: "Null if the curve rises for ever."}
        peak_tps: {type: [number, "null"]}
        peak_extrapolated: {type: boolean}
        points: {type: array, items: {$ref: "#/components/schemas/ScalabilityPoint"}}
        emulated: {$ref: "#/components/schemas/Emulated"}

    ScalabilityPoint:
      type: object
      required: [clients, measured_tps, fitted_tps, extrapolated]
      properties:
        clients: {type: integer}
        measured_tps: {type: [number, "null"]}
        fitted_tps: {type: number}
        extrapolated: {type: boolean}

    History:
      type: object
      description: "One series."
      required: [id, plan, workload, scenario, host, variant, dataset_version, metric, points]
      properties:
        id: {type: integer}
        plan: {type: string}
        workload: {type: string}
        scenario: {type: string, description: "The swept values."}
        host: {type: string}
        variant: {type: string}
        dataset_version: {type: [string, "null"], description: That of the latest point.}
        metric: {$ref: "#/components/schemas/MetricName"}
        points: {type: array, items: {$ref: "#/components/schemas/Point"}, description: "The latest, oldest first."}
        interleaved: {type: boolean, description: Its trials were sliced. Whole trials have a series of their own.}
        emulated: {$ref: "#/components/schemas/Emulated"}

    Point:
      type: object
      required: [run_id, measured_at, value, trials, labels, imported, excluded, annotation, change]
      properties:
        run_id: {type: string, format: uuid}
        measured_at: {$ref: "#/components/schemas/Instant"}
        value: {type: number}
        trials: {type: integer}
        labels: {$ref: "#/components/schemas/Texts"}
        imported: {type: boolean}
        excluded: {type: boolean}
        annotation: {type: [string, "null"]}
        change: {anyOf: [{$ref: "#/components/schemas/Change"}, {type: "null"}], description: "At the first point of a new level."}
        dataset_version: {type: [string, "null"]}
        submitted_by: {type: string}
        held: {type: boolean, description: "It was past the limit of its gate against history and is not accepted, so no gate is judged against it."}
        accepted_by: {type: [string, "null"], description: Who accepted such a point as the new normal.}

    Change:
      type: object
      description: "A step between two levels, each the median of its points."
      required: [before, after, cause, detail]
      properties:
        before: {type: number}
        after: {type: number}
        cause: {type: string, enum: [hardware, kernel, postgres, plan, dataset, unexplained], description: "What changed along with it."}
        detail: {type: [string, "null"]}

    CapacityReport:
      type: object
      description: "Demand set against measured capacity. Costs are for a month."
      required: [date, max_utilization, horizon_months, currency, organisation, teams, services, notes]
      properties:
        date: {type: string}
        max_utilization: {type: number}
        horizon_months: {type: integer}
        currency: {type: string}
        organisation: {$ref: "#/components/schemas/Totals"}
        teams: {type: array, items: {$ref: "#/components/schemas/Totals"}}
        services: {type: array, items: {$ref: "#/components/schemas/Service"}, description: "Those with the least headroom first."}
        notes: {type: array, items: {type: string}}

    Service:
      type: object
      required: [service, team, current, options, best]
      properties:
        service: {type: string}
        team: {type: string}
        current: {$ref: "#/components/schemas/Option"}
        options: {type: array, items: {$ref: "#/components/schemas/Option"}, description: "Each sized to last the horizon."}
        best: {anyOf: [{$ref: "#/components/schemas/Option"}, {type: "null"}], description: "The cheapest way to last the horizon, if that saves anything."}

    Option:
      type: object
      description: "A service on one variant and instance class, as in the view `reporting.capacity`."
      required: [variant, instance_class, status, capacity_tps, at_least, low_tps, high_tps, within_noise, demand_tps, growth_per_month, instances, utilization, months_left, runs_out_month, instances_needed, monthly_cost, horizon_monthly_cost, monthly_saving, run_id, measured_at, age_days]
      properties:
        variant: {type: string}
        instance_class: {type: string}
        status: {type: string, enum: [measured, unmeasured, slo_not_met, not_established]}
        not_established: {type: [string, "null"], description: "Why the latest run established no capacity."}
        warnings: {type: array, items: {type: string}, description: "The run's notes that bear on the capacity."}
        capacity_tps: {type: [number, "null"]}
        at_least: {type: boolean}
        low_tps: {type: [number, "null"]}
        high_tps: {type: [number, "null"]}
        within_noise: {type: boolean}
        demand_tps: {type: number}
        growth_per_month: {type: number}
        instances: {type: integer}
        utilization: {type: [number, "null"]}
        months_left: {type: [number, "null"]}
        runs_out_month: {type: [string, "null"]}
        instances_needed: {type: [integer, "null"]}
        monthly_cost: {type: [number, "null"]}
        horizon_monthly_cost: {type: [number, "null"]}
        monthly_saving: {type: [number, "null"]}
        run_id: {type: [string, "null"], format: uuid}
        measured_at: {$ref: "#/components/schemas/OptionalInstant"}
        age_days: {type: [integer, "null"]}
        emulated: {$ref: "#/components/schemas/Emulated"}

    Totals:
      type: object
      description: "A team, or the organisation. A service without a capacity counts as it is today."
      required: [name, services, unmeasured, unpriced, utilization, runs_out_month, instances, instances_needed, horizon_instances, monthly_cost, horizon_monthly_cost, monthly_saving]
      properties:
        name: {type: string}
        services: {type: integer}
        at_risk: {type: integer, description: "The services that meet their `slo` at no rate, or run out of headroom by the horizon."}
        unmeasured: {type: integer, description: "The services whose capacity is unknown. None of them is in `at_risk`."}
        unpriced: {type: integer}
        utilization: {type: [number, "null"]}
        runs_out_month: {type: [string, "null"]}
        instances: {type: integer}
        instances_needed: {type: integer}
        horizon_instances: {type: integer, description: "Those that `horizon_monthly_cost` pays for: more where they are needed, and none given up."}
        monthly_cost: {type: number}
        horizon_monthly_cost: {type: number}
        monthly_saving: {type: number}

    Result:
      type: object
      description: The valid trials of one variant in one scenario on one host.
      required: [workload, scenario, host, variant, metric, trials, value, metrics]
      properties:
        workload: {type: string}
        scenario: {type: string}
        host: {type: string}
        variant: {type: string}
        metric: {$ref: "#/components/schemas/MetricName"}
        trials: {type: integer}
        value: {type: number, description: The geometric mean of `metric`.}
        metrics: {$ref: "#/components/schemas/Metrics"}
        emulated: {$ref: "#/components/schemas/Emulated"}

    Trial:
      type: object
      required: [id, workload, scenario, variant, host, round, attempt, clients, rate, searched, status, reason, metrics, evidence, scripts, io, waits, started_at]
      properties:
        id: {type: integer, format: int64}
        workload: {type: string}
        scenario: {type: string}
        variant: {type: string}
        host: {type: string}
        round: {type: integer, minimum: 1}
        attempt: {type: integer, minimum: 1}
        clients: {type: integer}
        rate: {type: [number, "null"]}
        searched: {type: boolean, description: A step of a search for a rate.}
        status: {$ref: "#/components/schemas/TrialStatus"}
        reason: {type: [string, "null"], description: Why it is not valid.}
        metrics: {$ref: "#/components/schemas/Metrics"}
        evidence: {$ref: "#/components/schemas/Evidence"}
        scripts: {type: array, items: {$ref: "#/components/schemas/ScriptFigures"}}
        io: {type: array, items: {$ref: "#/components/schemas/IoCount"}}
        waits: {type: array, items: {$ref: "#/components/schemas/Wait"}}
        started_at: {$ref: "#/components/schemas/Instant"}
        ended_at: {$ref: "#/components/schemas/OptionalInstant"}

    Metrics:
      type: object
      description: What was not measured is absent, never 0. docs/workloads.md and docs/trials.md define them all.
      additionalProperties: {type: number}
      properties:
        elapsed_ms: {type: number}
        tps: {type: number}
        transactions: {type: integer}
        failed_transactions: {type: integer}
        latency_mean_ms: {type: number}
        latency_p50_ms: {type: number}
        latency_p99_ms: {type: number}
        read_bytes: {type: integer, description: By PostgreSQL's count.}

    Evidence:
      type: object
      required: [build, settings, caps, flags]
      properties:
        server_version: {type: [string, "null"]}
        source: {type: [string, "null"], examples: [config, system, conda-forge, maven, target staging]}
        build: {$ref: "#/components/schemas/Texts", description: "`compiler`, `configure` and `jit`."}
        io_method: {type: [string, "null"], description: As the server reported it; `sync` on versions without the setting.}
        settings: {$ref: "#/components/schemas/Texts", description: As the workload's role read them back.}
        dataset: {type: [string, "null"], description: "The dump or data directory that the data came from, as `name@version`."}
        dataset_bytes: {type: [integer, "null"]}
        resident_fraction: {type: [number, "null"], minimum: 0, maximum: 1, description: The share of the dataset in the page cache as measuring began.}
        rows: {type: [integer, "null"], description: What a single query returned or changed.}
        query_plan: {type: [string, "null"]}
        caps: {type: array, items: {type: string}, description: "Settings that the server rounded, capped or ignored without a word."}
        flags: {type: array, items: {type: string, examples: [rate_not_reached, driver_saturated]}}
        setting_sources: {type: [object, "null"], additionalProperties: {type: string}, description: "For each setting that has neither its default nor the plan's value, who set it."}
        slices: {type: [integer, "null"], description: "How many turns the trial had: 1 for a whole one."}
        slicing:
          type: [object, "null"]
          description: Null for a whole trial.
          required: [burn_in_ms]
          properties:
            slice_ms: {type: [number, "null"], description: "How long each slice was to measure. Null for a single query, whose slice is one execution."}
            burn_in_ms: {type: number, description: How long the unmeasured load before each slice was to last.}
            early_tps: {type: [number, "null"], description: The throughput in the first halves of the slices.}
            late_tps: {type: [number, "null"], description: The throughput in the second halves.}
        why_whole: {type: [string, "null"], description: "Why `interleave: auto` ran the trial whole."}
        database:
          type: [object, "null"]
          description: The database that the trial ran in.
          required: [encoding, locale_provider, locale, not_kept]
          properties:
            encoding: {type: string}
            locale_provider: {type: string, examples: [libc, icu, builtin]}
            locale: {type: string}
            role: {type: [string, "null"], description: The one that the clients acted as. Null for the owner of the data.}
            not_kept: {type: array, items: {type: string}, description: "What the dump, data directory or setup has and this database lacked."}
        skipped_settings: {type: [object, "null"], additionalProperties: {type: string}, description: "The reason for each line of `postgresql_conf` that was left out."}
        blocked_by:
          type: [object, "null"]
          description: What the clients waited for longest while the SQL of `during` ran.
          required: [lock, statement]
          properties:
            lock: {type: string}
            statement: {type: string}
        emulated: {$ref: "#/components/schemas/Emulated"}
        disk:
          type: [object, "null"]
          description: The emulated disk under the data.
          required: [name, asked, delivered, read_ahead]
          properties:
            name: {type: string}
            asked: {$ref: "#/components/schemas/DiskSpeed"}
            delivered: {$ref: "#/components/schemas/DiskSpeed", description: As the agent measured it before the run's first trial.}
            read_ahead: {type: integer, description: In bytes.}
            late_ms: {type: [number, "null"], description: "How much later than calibrated the emulator answered during the trial, on average."}
        consistency: {type: [object, "null"], additionalProperties: {type: boolean}, description: "For `order-entry`, whether each consistency condition held after the trial."}
        limits:
          type: [object, "null"]
          description: The part of the host that the server was confined to.
          required: [cpus, driver_cpus]
          properties:
            cpus: {type: array, items: {type: integer}, description: The numbers of the server's CPUs. Empty for all.}
            driver_cpus: {type: array, items: {type: integer}, description: Those of the load generator. Empty for all.}
            memory: {type: [integer, "null"], description: In bytes.}

    Emulated: {type: [string, "null"], examples: [gp3, gp3+2cpus+4GB], description: The emulated disk and limits. Null for real hardware.}

    DiskSpeed:
      type: object
      required: [latency_ms, write_latency_ms]
      properties:
        latency_ms: {type: number}
        write_latency_ms: {type: number}
        iops: {type: [integer, "null"]}
        throughput: {type: [integer, "null"], description: In bytes a second.}

    IoCount:
      type: object
      description: What one row of `pg_stat_io` gained. A count is null where the operation cannot occur, and a time where it was not tracked.
      required: [backend_type, object, context]
      properties:
        backend_type: {type: string}
        object: {type: string}
        context: {type: string}
        read_bytes: {type: [integer, "null"]}
        write_bytes: {type: [integer, "null"]}
        extend_bytes: {type: [integer, "null"]}
        hits: {type: [integer, "null"]}
        evictions: {type: [integer, "null"]}
        fsyncs: {type: [integer, "null"]}
        read_time_ms: {type: [number, "null"]}
        write_time_ms: {type: [number, "null"]}

    Wait:
      type: object
      description: Time in one wait event, estimated by polling. A process that is not waiting has the event `CPU`.
      required: [backend_type, event_type, event, polls, wait_ms]
      properties:
        backend_type: {type: string}
        event_type: {type: string}
        event: {type: string}
        polls: {type: integer}
        wait_ms: {type: number, description: Summed over the processes.}

    TrialSample:
      type: object
      required: [trial_id, workload, scenario, host, variant, round, second, sampled_at, tps, failed_transactions]
      properties:
        trial_id: {type: integer, format: int64}
        workload: {type: string}
        scenario: {type: string}
        host: {type: string}
        variant: {type: string}
        round: {type: integer}
        second: {type: integer}
        sampled_at: {$ref: "#/components/schemas/Instant"}
        tps: {type: number}
        failed_transactions: {type: integer}
        latency_p50_ms: {type: [number, "null"]}
        latency_p99_ms: {type: [number, "null"]}

    ScriptFigures:
      type: object
      required: [name, metrics, statements]
      properties:
        name: {type: string}
        metrics: {$ref: "#/components/schemas/Metrics"}
        statements:
          type: array
          items:
            type: object
            required: [line, text, executions, failures]
            properties:
              line: {type: integer}
              text: {type: string}
              executions: {type: integer}
              failures: {type: integer}
              mean_ms: {type: [number, "null"]}
        query:
          type: [object, "null"]
          description: What a query did, apart from how long it took.
          required: [answers, failed_values]
          properties:
            query_plan: {type: [string, "null"]}
            error: {type: [string, "null"]}
            failed_values: {type: array, items: {type: integer}, description: "The positions of the lists of values that it failed with, from 1."}
            writes: {type: [boolean, "null"]}
            finding:
              type: [object, "null"]
              description: "How it answered, compared with the baseline. The agent finds that out once, before the rounds."
              required: [checked, differing_rows]
              properties:
                checked:
                  type: array
                  description: One for each list of values.
                  items: {type: string, enum: [broken, different, server, same, no_steady_column, depends_on_plan, fails_on_baseline, changed_no_row, needs_own_transaction, not_checked]}
                difference: {type: [string, "null"]}
                differing_rows: {type: array, items: {type: string}, description: Empty unless the agent may send rows.}
            answers:
              type: array
              description: "Empty, except in the trials that 0.2.0 stored."
              items:
                type: object
                description: A digest of the rows, which ignores their order and the last digits of floating-point numbers.
                required: [rows, hash, floats, tolerance, sample]
                properties:
                  rows: {type: integer}
                  hash: {type: string}
                  floats: {type: number}
                  tolerance: {type: number}
                  sample: {type: array, items: {type: string}}

    Sameness: {type: [string, "null"], enum: [same, different, unstable, untested, server, null], description: "How the variant's answer compares with the baseline's."}

    Coverage:
      type: object
      description: "How much of a workload was compared between the baseline and one variant. A query's weight is its calls."
      required: [workload, scenario, host, variant, calls, compared_calls, share, timed_share, left_out]
      properties:
        workload: {type: string}
        scenario: {type: string}
        host: {type: string}
        variant: {type: string}
        calls: {type: number, description: All but those that only describe the server.}
        compared_calls: {type: number, description: "Those whose answers were compared, whether or not they agreed."}
        share: {type: number}
        timed_share: {type: number, description: The share of the calls whose times were compared.}
        left_out:
          type: array
          description: "The calls whose answers were not compared, the most first."
          items: {type: object, required: [reason, calls], properties: {reason: {type: string}, calls: {type: number}}}

    StatementResult:
      type: object
      required: [workload, scenario, host, variant, baseline, name, text, metric, pairs, plan_changed, differing_rows, baseline_counts, variant_counts, verdict]
      properties:
        workload: {type: string}
        scenario: {type: string}
        host: {type: string}
        variant: {type: string}
        baseline: {type: string}
        name: {type: string}
        text: {type: string}
        metric: {$ref: "#/components/schemas/MetricName"}
        pairs: {type: integer}
        baseline_value: {type: [number, "null"]}
        variant_value: {type: [number, "null"]}
        speedup: {type: [number, "null"]}
        speedup_low: {type: [number, "null"]}
        speedup_high: {type: [number, "null"]}
        impact: {type: [number, "null"], description: "The weighted share of the baseline's time that the variant gains; negative for a loss."}
        plan_changed: {type: boolean}
        baseline_plan: {type: [string, "null"]}
        variant_plan: {type: [string, "null"]}
        answer: {$ref: "#/components/schemas/Sameness"}
        differing_rows: {type: array, items: {type: string}}
        error: {type: [string, "null"]}
        baseline_counts: {$ref: "#/components/schemas/Metrics"}
        variant_counts: {$ref: "#/components/schemas/Metrics"}
        verdict: {type: string, enum: [broken, worse, inconclusive, equivalent, better]}
        difference: {type: [string, "null"], description: "How the answer differs, by its columns and counts."}
        location: {type: [string, "null"], description: "The log's file and line of the values with which it is broken or differs."}
        left_out: {type: [string, "null"], description: Why some or all of its calls were not compared.}

    Role: {type: string, enum: [viewer, submitter, agent, admin]}

    Schedule:
      type: object
      required: [name, cron, zone, plan, owner, paused, obstacle, next_at, firings]
      properties:
        name: {type: string}
        cron: {type: string}
        zone: {type: string}
        plan: {type: string}
        owner: {type: string, description: The token that its runs are submitted as.}
        paused: {type: [string, "null"], description: Why it starts no runs.}
        obstacle: {type: [string, "null"], description: "Why no agent could take the plan now. Only the reply to a PUT has it."}
        next_at: {$ref: "#/components/schemas/OptionalInstant"}
        firings:
          type: array
          description: The latest 20, newest first.
          items:
            type: object
            required: [due_at, run_id, outcome, skipped]
            properties:
              due_at: {$ref: "#/components/schemas/Instant"}
              run_id: {type: [string, "null"], format: uuid}
              outcome: {type: [string, "null"], description: "The run's, once it has ended."}
              skipped: {type: [string, "null"], description: Why no run was started.}

    Channel:
      type: object
      required: [name, format, signed, deliveries]
      properties:
        name: {type: string}
        format: {type: string, enum: [json, slack]}
        signed: {type: boolean}
        deliveries:
          type: array
          description: The latest 20, newest first.
          items:
            type: object
            required: [id, run_id, created_at, state, attempts, last_error]
            properties:
              id: {type: string, format: uuid, description: The header `webhook-id` of every attempt.}
              run_id: {type: [string, "null"], format: uuid}
              created_at: {$ref: "#/components/schemas/Instant"}
              state: {type: string, enum: [delivered, pending, abandoned]}
              attempts: {type: integer}
              last_error: {type: [string, "null"]}

    Token:
      type: object
      required: [name, role, agent_id, created_at, expires_at, revoked_at]
      properties:
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        agent_id: {type: [string, "null"], format: uuid, description: The agent that got it by enrolling.}
        created_at: {$ref: "#/components/schemas/Instant"}
        expires_at: {$ref: "#/components/schemas/OptionalInstant"}
        revoked_at: {$ref: "#/components/schemas/OptionalInstant"}

    Agent:
      type: object
      required: [id, host, state, run_id, enrolled_at, last_seen_at]
      properties:
        state: {type: string, enum: [idle, busy, draining, drained, halted, offline, outdated]}
        upgrade: {type: [string, "null"], description: "What must be upgraded, if the agent and the service are not of one minor version."}
        run_id: {type: [string, "null"], format: uuid, description: The run that it is working on.}
        id: {type: string, format: uuid}
        host: {$ref: "#/components/schemas/Host"}
        enrolled_at: {$ref: "#/components/schemas/Instant"}
        last_seen_at: {$ref: "#/components/schemas/Instant"}

    Host:
      type: object
      required: [name, labels, hardware, postgres, targets, datasets, findings]
      properties:
        name: {type: string, minLength: 1, maxLength: 200, description: One host holds one assignment at a time.}
        labels: {$ref: "#/components/schemas/Texts"}
        hardware:
          type: object
          required: [operating_system, kernel, cpu, cores, memory_bytes, device, file_system]
          properties:
            operating_system: {type: string}
            kernel: {type: string}
            cpu: {type: string}
            cores: {type: integer}
            memory_bytes: {type: integer}
            device: {type: string, description: What holds the agent's `data_dir`.}
            file_system: {type: string}
        postgres:
          type: array
          items:
            type: object
            required: [version, source]
            properties:
              version: {type: string}
              source: {type: string}
              io_methods: {type: [array, "null"], items: {type: string}, description: Those that it starts with on this host; null until tried.}
        targets: {type: array, items: {type: string}, description: The existing servers that its config names.}
        datasets: {type: array, items: {type: string}, description: The dumps and data directories that its config names.}
        findings:
          type: array
          description: As `pgtrial doctor` prints them.
          items:
            type: object
            required: [check, level, detail]
            properties:
              check: {type: string}
              level: {type: string, enum: [ok, warning, problem]}
              detail: {type: string}
              remedy: {type: [string, "null"]}
        halted: {type: [string, "null"], description: Why it takes no work.}
        version: {type: [string, "null"], maxLength: 100, description: "The agent's version of pgtrial. It gets work only from a service of the same minor version."}
        features:
          deprecated: true
          type: [array, "null"]
          items: {type: string, examples: [cpu_throttling]}
          description: Agents of 0.2.0 send this, and the service ignores it.

    Assignment:
      type: object
      required: [id, run_id, attempt, plan, seed, first_round, lease_seconds]
      properties:
        id: {type: string, format: uuid}
        run_id: {type: string, format: uuid}
        attempt: {type: integer, minimum: 1}
        plan: {type: string, description: As it was submitted.}
        seed: {type: integer, format: int64}
        first_round: {type: integer, minimum: 1, description: The first round that no earlier attempt finished.}
        lease_seconds: {type: integer, description: How long the lease lasts after each heartbeat.}

    Batch:
      type: object
      required: [trials, samples]
      properties:
        trials:
          type: array
          description: Each trial is sent when it starts, and again with its `end`.
          items: {$ref: "#/components/schemas/TrialUpdate"}
        samples: {type: array, items: {$ref: "#/components/schemas/Sample"}}
        finished_round: {type: [integer, "null"], description: "The last round whose trials have all been sent, in this batch or before."}
        ending:
          type: [object, "null"]
          description: Present in the attempt's last batch. After `stopped`, another attempt follows unless the run is to stop.
          required: [status]
          properties:
            status: {type: string, enum: [completed, failed, stopped]}
            reason: {type: [string, "null"]}

    TrialUpdate:
      type: object
      required: [number, workload, scenario, variant, round, clients, searched, cache, started_at]
      properties:
        number: {type: integer, minimum: 1, description: Counted within the attempt.}
        workload: {type: string}
        scenario: {type: string}
        variant: {type: string}
        round: {type: integer, minimum: 1}
        clients: {type: integer}
        rate: {type: [number, "null"]}
        searched: {type: boolean, description: "A step of a search for a rate, and so not one of the planned trials."}
        cache: {type: string, enum: [cold, warm, keep]}
        started_at: {$ref: "#/components/schemas/Instant"}
        ended_at: {$ref: "#/components/schemas/OptionalInstant"}
        end:
          type: [object, "null"]
          required: [status, metrics, evidence, scripts, io, waits, settings]
          properties:
            status: {$ref: "#/components/schemas/TrialStatus"}
            reason: {type: [string, "null"]}
            metrics: {$ref: "#/components/schemas/Metrics"}
            evidence: {$ref: "#/components/schemas/Evidence"}
            scripts: {type: array, items: {$ref: "#/components/schemas/ScriptFigures"}}
            io: {type: array, items: {$ref: "#/components/schemas/IoCount"}}
            waits: {type: array, items: {$ref: "#/components/schemas/Wait"}}
            settings: {$ref: "#/components/schemas/Texts"}
            histogram: {type: [string, "null"], contentEncoding: base64, description: Latencies in nanoseconds as a compressed HdrHistogram.}

    Sample:
      type: object
      required: [trial, second, sampled_at, duration_ms, transactions, failed_transactions]
      properties:
        trial: {type: integer, description: The trial's `number`.}
        second: {type: integer, minimum: 1}
        sampled_at: {$ref: "#/components/schemas/Instant"}
        duration_ms: {type: number}
        transactions: {type: integer}
        failed_transactions: {type: integer}
        latency_mean_ms: {type: [number, "null"]}
        latency_p50_ms: {type: [number, "null"]}
        latency_p99_ms: {type: [number, "null"]}
        latency_max_ms: {type: [number, "null"]}
