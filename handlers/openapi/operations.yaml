paths:
  /alerts:
    get:
      operationId: listAlerts
      summary: Alerts, newest first
      parameters:
        - {name: id, in: query, schema: {type: string}}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/AlertKind"}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/AlertState"}}
        - {name: subject, in: query, schema: {type: string}}
        - {name: owner, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of alerts
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties:
                  items: {items: {$ref: "#/components/schemas/Alert"}}
        default: {$ref: "#/components/responses/Problem"}
  /alerts/{id}/acknowledge:
    post:
      operationId: acknowledgeAlert
      summary: Say that someone is seeing to an alert; 409 once it has resolved
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string}
      responses:
        "200": {description: The alert, content: {application/json: {schema: {$ref: "#/components/schemas/Alert"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /erasures:
    post:
      operationId: erase
      summary: Erase an entity's personal data, keeping its keys and marks (admin); 409 while it has unfinished work, or a run is comparing it
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [entity, reason]
              additionalProperties: false
              properties:
                entity: {type: string, description: "Its whole name, such as order:1001"}
                reason: {type: string}
      responses:
        "200":
          description: How many events it has
          content: {application/json: {schema: {type: object, required: [events], properties: {events: {type: integer}}}}}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    AlertKind:
      enum: [key_conflict, contract_drift, dead_letters, oldest_waiting, queue_depth, retry_rate, breaker_open,
        rejected_requests, silence, loop, secret_expiring, job_failed, run_inconclusive, corrections_waiting,
        approval_awaited, name_missing, database_behind, deadline_missed, receiver_stopped, poll_failing]
    AlertState: {enum: [firing, acknowledged, resolved]}
    Alert:
      type: object
      required: [id, kind, subject, state, owner, text, affected, runbook, fired_at, resolved_at]
      additionalProperties: false
      properties:
        id: {type: string}
        kind: {$ref: "#/components/schemas/AlertKind"}
        subject: {type: string, description: "A source, a system, a reconciliation or a task"}
        state: {$ref: "#/components/schemas/AlertState"}
        owner: {type: string}
        text: {type: string}
        affected: {type: string, description: The path of the page that shows what it is about}
        runbook: {type: string, description: The path of the page that says what to do}
        fired_at: {$ref: "#/components/schemas/Time"}
        acknowledged_by: {type: string}
        resolved_at: {type: [string, "null"], format: date-time}
