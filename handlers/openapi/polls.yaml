paths:
  /sources/{name}/polls:
    post:
      operationId: startPoll
      summary: Poll a source now, or read its past (manager)
      description: >-
        With no body, the pass reads what has changed, after any that is under way. With `from`, it reads the records that last
        changed in that interval, behind live events; 409 while another such is running.
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                from: {type: string, description: "A time, or a day in the config's zone."}
                to: {type: string, description: "Likewise; a day counts to its end. Default: now."}
                preview: {type: boolean, description: "Only count the interval's records, and what they would cause."}
      responses:
        "202": {$ref: "#/components/responses/Pass"}
        default: {$ref: "#/components/responses/Problem"}
  /polls/{id}:
    get:
      operationId: getPoll
      summary: One pass of a poll
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Pass"}
        default: {$ref: "#/components/responses/Problem"}
  /polls/{id}/cancel:
    post:
      operationId: cancelPoll
      summary: Stop a pass; the events that it has stored are still delivered
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/Pass"}
        default: {$ref: "#/components/responses/Problem"}

components:
  responses:
    Pass:
      description: The pass
      content: {application/json: {schema: {$ref: "#/components/schemas/Pass"}}}

  schemas:
    Pass:
      type: object
      required: [id, source, kind, state, read, new, started_at]
      additionalProperties: false
      properties:
        id: {type: string}
        source: {type: string}
        kind: {enum: [changes, past, preview]}
        state: {enum: [running, done, failed, cancelled]}
        reason: {$ref: "#/components/schemas/Reason"}
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/Time"}
        read: {type: integer, description: "Records listed. A repeat adds only those that had been skipped."}
        new: {type: integer, description: "Those that became events, or would."}
        forecast:
          type: object
          description: What a preview's new records would cause.
          additionalProperties: false
          properties:
            flows: {type: object, additionalProperties: {type: integer}, description: "Deliveries, by flow."}
            skipped: {type: integer}
            invalid: {type: integer}
        started_by: {type: string, description: Absent if its time had come.}
        started_at: {$ref: "#/components/schemas/Time"}
        finished_at: {$ref: "#/components/schemas/Time"}
