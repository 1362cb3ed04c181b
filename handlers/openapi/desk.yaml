paths:
  /events:
    get:
      operationId: listEvents
      summary: List events
      parameters:
        - {name: id, in: query, schema: {type: string}}
        - {name: source, in: query, schema: {type: string}}
        - {name: key, in: query, schema: {type: string}}
        - {name: type, in: query, schema: {type: string}}
        - {name: entity, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/State"}}
        - {name: waiting_for, in: query, description: A system, schema: {type: string}}
        - {name: only, in: query, schema: {enum: [accepted, repeated, retried]}}
        - {name: to, in: query, description: Exclusive, schema: {type: string, format: date-time}}
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of events
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Event", unevaluatedProperties: false}}}
        default: {$ref: "#/components/responses/Problem"}

  /events/{id}:
    get:
      operationId: getEvent
      summary: One event, with its body and its deliveries
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200":
          description: The event
          content: {application/json: {schema: {$ref: "#/components/schemas/WholeEvent"}}}
        default: {$ref: "#/components/responses/Problem"}

  /trace:
    get:
      operationId: trace
      summary: The story of each entity that a search finds, up to 50
      parameters:
        - name: q
          in: query
          required: true
          description: An order number, an id in any system, an event id, a key, a correlation id, a name or a `search` value
          schema: {type: string}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of stories
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Story"}}}
        default: {$ref: "#/components/responses/Problem"}

  /dead-letters:
    get:
      operationId: listDeadLetters
      summary: List dead letters
      parameters:
        - {name: id, in: query, schema: {type: string}}
        - {name: cause, in: query, schema: {$ref: "#/components/schemas/Cause"}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/LetterState"}}
        - {name: owner, in: query, description: "`me` is the token's user", schema: {type: string}}
        - {name: source, in: query, schema: {type: string}}
        - {name: system, in: query, schema: {type: string}}
        - {name: entity, in: query, schema: {type: string}}
        - {name: superseded, in: query, schema: {type: boolean}}
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of dead letters
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/DeadLetter"}}}
        default: {$ref: "#/components/responses/Problem"}

  /dead-letters/{id}:
    get:
      operationId: getDeadLetter
      summary: One dead letter
      parameters:
        - $ref: "#/components/parameters/id"
      responses:
        "200": {$ref: "#/components/responses/DeadLetter"}
        default: {$ref: "#/components/responses/Problem"}
  /dead-letters/{id}/replay:
    post:
      operationId: replayDeadLetter
      summary: Send it on its way again; 409 if a guard stops it
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string, description: Required with a waiver.}
                force: {type: boolean, description: "For a manager: waives order, or takes a conflict as a new event."}
                not_applied: {type: boolean, description: "For a manager: waives doubt."}
      responses:
        "200": {$ref: "#/components/responses/DeadLetter"}
        default: {$ref: "#/components/responses/Problem"}
  /dead-letters/{id}/resolve:
    post:
      operationId: resolveDeadLetter
      summary: Say that its step did happen
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string, description: Required.}
                result: {description: "What later steps know as $steps.NAME. Required if one uses it."}
      responses:
        "200": {$ref: "#/components/responses/DeadLetter"}
        default: {$ref: "#/components/responses/Problem"}
  /dead-letters/{id}/discard:
    post:
      operationId: discardDeadLetter
      summary: Give it up
      parameters:
        - $ref: "#/components/parameters/id"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string, description: Required.}
      responses:
        "200": {$ref: "#/components/responses/DeadLetter"}
        default: {$ref: "#/components/responses/Problem"}
  /dead-letters/{id}/restore:
    post:
      operationId: restoreDeadLetter
      summary: Open a discarded one again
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
        "200": {$ref: "#/components/responses/DeadLetter"}
        default: {$ref: "#/components/responses/Problem"}

components:
  responses:
    DeadLetter:
      description: The dead letter
      content: {application/json: {schema: {$ref: "#/components/schemas/DeadLetter"}}}

  schemas:
    Event:
      type: object
      required: [id, source, key, type, entity, state, correlation_id, received_at]
      properties:
        id: {type: string, examples: [ev_42]}
        source: {type: string}
        key: {type: string}
        type: {type: string}
        version: {type: string}
        entity: {type: string, examples: ["order:1001"]}
        state: {$ref: "#/components/schemas/State"}
        reason: {$ref: "#/components/schemas/Reason"}
        labels: {$ref: "#/components/schemas/Texts"}
        correlation_id: {type: string}
        occurred_at: {$ref: "#/components/schemas/Time"}
        received_at: {$ref: "#/components/schemas/Time"}

    WholeEvent:
      $ref: "#/components/schemas/Event"
      required: [body, repeats, deliveries]
      unevaluatedProperties: false
      properties:
        body: {description: "Masked, and as JSON whatever it came as. Null once it is purged."}
        repeats: {type: integer}
        references: {$ref: "#/components/schemas/Texts"}
        deliveries: {type: array, items: {$ref: "#/components/schemas/Delivery"}}

    Delivery:
      type: object
      required: [flow, state, attempts]
      additionalProperties: false
      properties:
        flow: {type: string}
        state: {$ref: "#/components/schemas/State"}
        attempts: {type: integer}
        step: {type: string}
        system: {type: string}
        reason: {$ref: "#/components/schemas/Reason"}
        finished_at: {$ref: "#/components/schemas/Time"}

    DeadLetter:
      type: object
      required: [id, cause, state, owner, source, system, entity, superseded, in_doubt, event_id, reason, created_at]
      additionalProperties: false
      properties:
        id: {type: string, examples: ["7"]}
        cause: {$ref: "#/components/schemas/Cause"}
        state: {$ref: "#/components/schemas/LetterState"}
        owner: {type: string}
        source: {type: string}
        system: {type: string, description: Empty if the receiver set the event aside}
        entity: {type: string}
        superseded: {type: boolean, description: "A newer event has overwritten it, done its work or cancelled its entity"}
        superseded_by: {type: string, description: The id of that event}
        in_doubt: {type: boolean, description: The write may have been applied}
        event_id: {type: string}
        flow: {type: string}
        step: {type: string}
        reason: {$ref: "#/components/schemas/Reason"}
        labels: {$ref: "#/components/schemas/Texts"}
        created_at: {$ref: "#/components/schemas/Time"}
        closed_at: {$ref: "#/components/schemas/Time"}
        notes:
          type: array
          description: Oldest first. Lists leave them out
          items:
            type: object
            required: [author, text, created_at]
            additionalProperties: false
            properties:
              author: {type: string}
              text: {type: string}
              created_at: {$ref: "#/components/schemas/Time"}

    Story:
      type: object
      required: [entity, aliases, state, summary, linked, systems, timeline, partial]
      additionalProperties: false
      properties:
        entity: {type: string}
        aliases: {type: array, items: {type: string}}
        state: {$ref: "#/components/schemas/State"}
        summary: {type: string}
        labels: {$ref: "#/components/schemas/Texts"}
        linked: {type: array, items: {type: string}}
        systems:
          type: array
          items:
            type: object
            required: [system]
            additionalProperties: false
            properties:
              system: {type: string}
              reference: {type: string}
              state: {$ref: "#/components/schemas/State", description: Of the work for that system}
              presence: {$ref: "#/components/schemas/Presence"}
              last_contact: {$ref: "#/components/schemas/Time"}
        timeline: {type: array, description: Oldest first, items: {$ref: "#/components/schemas/Entry"}}
        partial: {type: boolean, description: "Older history, or some linked entities, are left out"}

    Entry:
      type: object
      required: [at, kind, text]
      additionalProperties: false
      properties:
        at: {$ref: "#/components/schemas/Time"}
        kind: {enum: [received, repeated, attempt, settled, skipped, compensated, dead_letter, correction_proposed, correction_ended, action, waiting]}
        correction_id: {type: string}
        text: {type: string}
        entity: {type: string}
        event_id: {type: string}
        flow: {type: string}
        step: {type: string}
        system: {type: string}
        reason: {$ref: "#/components/schemas/Reason"}
        repeats: {type: integer}
        purpose: {enum: [send, lookup]}
        meaning: {enum: [done, not_applied, unknown, in_progress, stale_token, refused, drift]}
        status: {type: integer}
        duration_ms: {type: integer}
        dead_letter_id: {type: string}
        cause: {$ref: "#/components/schemas/Cause"}
        actor: {type: string}
        action: {type: string}
        config_version: {type: string, description: "That built a request, with its first sending"}
        rows: {type: array, description: "Of tables, with a request's first sending", items: {$ref: "#/components/schemas/UsedRow"}}
        waiting_for:
          enum: [sending, queue, earlier, lane, pause, retry, settle, after, once, node, breaker, hold, rate, budget, check]
