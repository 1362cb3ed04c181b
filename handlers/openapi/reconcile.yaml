paths:
  /reconciliations/{name}/runs:
    post:
      operationId: startRun
      summary: Start a run; 409 while another is running
      description: With no body it covers the usual window. A copy with `upload` needs a file, in a form or as the whole body.
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                from: {$ref: "#/components/schemas/Time"}
                to: {$ref: "#/components/schemas/Time"}
                key: {type: [string, number], description: "Check this record alone: its key, or whatever search finds it by."}
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, contentMediaType: application/octet-stream, description: "CSV or Excel, up to 32 MiB."}
                from: {$ref: "#/components/schemas/Time"}
                to: {$ref: "#/components/schemas/Time"}
          text/csv: {}
      responses:
        "202": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Problem"}
  /runs:
    get:
      operationId: listRuns
      summary: Runs, newest first
      parameters:
        - {name: reconciliation, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/RunState"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of runs
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Problem"}
  /runs/{id}:
    get:
      operationId: getRun
      summary: One run
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Problem"}
  /runs/{id}/records:
    get:
      operationId: listRunRecords
      summary: The records behind one of a run's counts
      parameters:
        - $ref: "#/components/parameters/id"
        - {name: result, in: query, schema: {enum: [agreed, differing, in_transit, too_old, not_found, left_out, probable, unmatched], default: differing}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of records
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties:
                  items:
                    items:
                      type: object
                      required: [key]
                      additionalProperties: false
                      properties: {key: {type: string}, correction: {type: string, description: "Its latest, if it differs."}}
        default: {$ref: "#/components/responses/Problem"}
  /runs/{id}/cancel:
    post:
      operationId: cancelRun
      summary: Stop a run, which then proposes nothing
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Run"}
        default: {$ref: "#/components/responses/Problem"}
  /matches:
    get:
      operationId: listMatches
      summary: Records that are probably the same, and wait for a manager
      parameters:
        - {name: reconciliation, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of matches
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Match"}}}
        default: {$ref: "#/components/responses/Problem"}
  /matches/{id}/link:
    post:
      operationId: linkMatch
      summary: Link the two as one record (a manager); 409 if it is no longer offered
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {reason: {type: string}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /matches/{id}/refuse:
    post:
      operationId: refuseMatch
      summary: Say that they are two records (a manager)
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {reason: {type: string}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /corrections:
    get:
      operationId: listCorrections
      summary: Corrections, newest first
      parameters:
        - {name: id, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/CorrectionState"}}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/CorrectionKind"}}
        - {name: key, in: query, schema: {type: string}}
        - {name: entity, in: query, schema: {type: string}}
        - {name: reconciliation, in: query, schema: {type: string}}
        - {name: run, in: query, description: The run that last confirmed it, schema: {type: string}}
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/from"
        - {name: to, in: query, schema: {$ref: "#/components/schemas/Time"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of corrections
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Correction"}}}
        default: {$ref: "#/components/responses/Problem"}
  /corrections/{id}:
    get:
      operationId: getCorrection
      summary: One correction
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Correction"}
        default: {$ref: "#/components/responses/Problem"}
  /corrections/{id}/approve:
    post:
      operationId: approveCorrection
      summary: Approve it (a manager who is not its author)
      description: A token that another user made counts as that user's too, so it can't approve their edit or upload.
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody: {$ref: "#/components/requestBodies/Decision"}
      responses:
        "200": {$ref: "#/components/responses/Correction"}
        default: {$ref: "#/components/responses/Problem"}
  /corrections/{id}/reject:
    post:
      operationId: rejectCorrection
      summary: Close it with nothing sent (a manager)
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody: {$ref: "#/components/requestBodies/Decision"}
      responses:
        "200": {$ref: "#/components/responses/Correction"}
        default: {$ref: "#/components/responses/Problem"}

components:
  requestBodies:
    Decision:
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            properties:
              reason: {type: string, description: Required to reject.}
              version: {type: string, description: "The correction's as you read it; 409 if a run has changed it since. An approval without it gets 409 if a run has ever changed the correction's data."}

  responses:
    Run:
      description: The run
      content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
    Correction:
      description: The correction
      content: {application/json: {schema: {$ref: "#/components/schemas/Correction"}}}

  schemas:
    RunState: {enum: [running, complete, inconclusive, cancelled]}
    CorrectionKind: {enum: [missing, different, extra, duplicate, edit]}
    CorrectionState: {enum: [pending, approved, applied, failed, rejected, stale, obsolete]}
    Match:
      type: object
      required: [id, reconciliation, key, entity, copy_key, reference, why, rivals, fields]
      additionalProperties: false
      properties:
        id: {type: string}
        reconciliation: {type: string}
        key: {type: string}
        entity: {type: string}
        copy_key: {type: string, description: Empty if it has none.}
        reference: {type: string, description: Its id in the copy.}
        why: {type: array, items: {enum: [same_key, near_key, same_amount, same_day, same_customer]}}
        rivals: {type: boolean, description: Another record fits as well.}
        fields:
          type: array
          items: {type: object, properties: {field: {type: string}, truth: {type: [string, "null"]}, copy: {type: [string, "null"]}}}
    RunSide:
      type: object
      required: [records]
      additionalProperties: false
      properties:
        records: {type: integer}
        totals: {$ref: "#/components/schemas/Texts", description: "Of the first money field, by currency."}
    Run:
      type: object
      required: [id, reconciliation, state, scope, from, to, truth, copy, compared, in_transit, differing, proposed, started_at]
      additionalProperties: false
      properties:
        id: {type: string}
        reconciliation: {type: string}
        state: {$ref: "#/components/schemas/RunState"}
        reason: {$ref: "#/components/schemas/Reason"}
        scope: {enum: [window, interval, key, upload]}
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/Time"}
        key: {type: string}
        truth: {$ref: "#/components/schemas/RunSide"}
        copy: {$ref: "#/components/schemas/RunSide"}
        records: {type: integer, description: "The sum of agreed, differing, in_transit, too_old, not_found, left_out, probable and unmatched."}
        compared: {type: integer, description: "The sum of agreed, differing and in_transit."}
        agreed: {type: integer}
        too_old: {type: integer, description: From before `since`.}
        not_found: {type: integer, description: On either side.}
        left_out: {type: integer, description: By `when` or `ignore`.}
        probable: {type: integer, description: "The copy seems to have them under another key, or none."}
        unmatched: {type: integer, description: "Only the copy has them, with no key to ask the truth by."}
        linked: {type: integer, description: Links that it made by exact keys.}
        still_open: {type: integer, description: "Differences from earlier runs, outside this one's interval."}
        stakes: {$ref: "#/components/schemas/Texts", description: "The money that the sides disagree on, by currency."}
        in_transit: {type: integer}
        differing: {type: integer}
        proposed: {type: integer, description: Corrections that are new with this run.}
        started_by: {type: string, description: Absent for the schedule.}
        started_at: {$ref: "#/components/schemas/Time"}
        finished_at: {$ref: "#/components/schemas/Time"}
    Correction:
      type: object
      required: [id, kind, key, entity, state, differences, version, created_at]
      additionalProperties: false
      properties:
        id: {type: string}
        kind: {$ref: "#/components/schemas/CorrectionKind"}
        key: {type: string, description: "The record's key; for an edit, its dead letter's id."}
        entity: {type: string}
        state: {$ref: "#/components/schemas/CorrectionState"}
        differences:
          type: array
          items:
            type: object
            required: [field, truth, copy]
            additionalProperties: false
            properties:
              field: {type: string}
              truth: {type: [string, "null"], description: "For an edit, the new value."}
              copy: {type: [string, "null"]}
        version: {type: string}
        reconciliation: {type: string}
        labels: {$ref: "#/components/schemas/Texts"}
        stake: {type: string, description: The money that the sides disagree on.}
        currency: {type: string}
        obstacle: {$ref: "#/components/schemas/Reason", description: Why it can only be closed by hand.}
        cautions: {type: array, items: {$ref: "#/components/schemas/Reason"}, description: What to know before approving it.}
        outcome: {$ref: "#/components/schemas/Reason"}
        author: {type: string}
        approved_by: {type: array, items: {type: string}, description: "Who has approved it so far. It stays pending while its amount calls for more managers."}
        approvals_needed: {type: integer, description: How many more managers must approve it.}
        decided_by: {type: string}
        decided_at: {$ref: "#/components/schemas/Time"}
        reason: {type: string}
        event_id: {type: string}
        created_at: {$ref: "#/components/schemas/Time"}
