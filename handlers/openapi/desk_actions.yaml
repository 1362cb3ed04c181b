paths:
  /dead-letters/{id}/assign:
    post:
      operationId: assignDeadLetter
      summary: Give an open one another owner
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [owner]
              properties:
                owner: {type: string}
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/DeadLetter"}
        default: {$ref: "#/components/responses/Problem"}
  /dead-letters/{id}/notes:
    post:
      operationId: noteDeadLetter
      summary: Add a note
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties:
                text: {type: string}
      responses:
        "200": {$ref: "#/components/responses/DeadLetter"}
        default: {$ref: "#/components/responses/Problem"}
  /dead-letters/{id}/edit:
    post:
      operationId: editDeadLetter
      summary: Propose changes to a copy of its data, for another user who is a manager to approve
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [changes]
              properties:
                changes:
                  type: object
                  description: New values by path, or a JSON merge patch
                  examples: [{".line_items[0].sku": ACE-PIC-500}]
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/ProposedEdit"}
        default: {$ref: "#/components/responses/Problem"}
  /events/{id}/reveal:
    post:
      operationId: revealEvent
      summary: For a manager, one event with its body unmasked. It is audited
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [reason]
              properties:
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/RevealedEvent"}
        default: {$ref: "#/components/responses/Problem"}
  /bulk-actions:
    post:
      operationId: startBulkAction
      summary: Act on many dead letters or skipped events. It never waives a guard
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [action]
              properties:
                action: {$ref: "#/components/schemas/BulkKind"}
                filter:
                  type: object
                  description: >
                    The parameters of the list of dead letters, or for `reprocess` of events. `state` defaults
                    to `open`, or to `skipped`. An unknown one is refused. Give this or `ids`.
                ids: {type: array, minItems: 1, items: {type: string}}
                rate: {type: [number, string], default: 20, description: "The most items a second, up to 1000; or text such as 100/m"}
                reason: {type: string, description: Required for `discard`.}
                owner: {type: string, description: Required for `assign`.}
      responses:
        "200": {$ref: "#/components/responses/BulkAction"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listBulkActions
      summary: List bulk actions
      parameters:
        - {name: state, in: query, schema: {$ref: "#/components/schemas/BulkState"}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of bulk actions
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/BulkAction"}}}
        default: {$ref: "#/components/responses/Problem"}
  /bulk-actions/{id}:
    get:
      operationId: getBulkAction
      summary: How far a bulk action has come
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/BulkAction"}
        default: {$ref: "#/components/responses/Problem"}
  /bulk-actions/{id}/cancel:
    post:
      operationId: cancelBulkAction
      summary: Leave alone the items that have not had their turn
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
        "200": {$ref: "#/components/responses/BulkAction"}
        default: {$ref: "#/components/responses/Problem"}
components:
  responses:
    BulkAction:
      description: The bulk action
      content: {application/json: {schema: {$ref: "#/components/schemas/BulkAction"}}}
    ProposedEdit:
      description: The correction that holds the edit
      content: {application/json: {schema: {$ref: "#/components/schemas/ProposedEdit"}}}
    RevealedEvent:
      description: The event
      content: {application/json: {schema: {$ref: "#/components/schemas/WholeEvent"}}}
  schemas:
    BulkKind: {enum: [replay, discard, assign, reprocess]}
    BulkState: {enum: [running, done, cancelled]}
    BulkAction:
      type: object
      required: [id, action, state, total, done, skipped, failed, rate, actor, created_at]
      additionalProperties: false
      properties:
        id: {type: string}
        action: {$ref: "#/components/schemas/BulkKind"}
        state: {$ref: "#/components/schemas/BulkState"}
        total: {type: integer}
        done: {type: integer}
        skipped: {type: integer, description: "A guard stopped them, or they no longer applied"}
        failed: {type: integer}
        rate: {type: number, description: Items a second}
        actor: {type: string}
        reason: {type: string}
        owner: {type: string}
        created_at: {$ref: "#/components/schemas/Time"}
        finished_at: {$ref: "#/components/schemas/Time"}
    ProposedEdit:
      type: object
      required: [id, kind, state, dead_letter_id]
      additionalProperties: false
      properties:
        id: {type: string, description: Of the correction}
        kind: {const: edit}
        state: {const: pending}
        dead_letter_id: {type: string}
