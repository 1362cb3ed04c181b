paths:
  /entities:
    get:
      operationId: listEntities
      summary: List orders and other entities, newest first
      parameters:
        - name: q
          in: query
          description: An id or its start, a name, a phone or an e-mail address. It finds the newest 1,000 matches.
          schema: {type: string}
        - {name: kind, in: query, description: "`order`, for `order:1001`", schema: {type: string}}
        - {name: state, in: query, schema: {$ref: "#/components/schemas/EntityState"}}
        - {name: milestone, in: query, description: One that it has reached, schema: {type: string}}
        - {name: lacks, in: query, description: A milestone that it has not reached, schema: {type: string}}
        - {name: late, in: query, description: Whether it has missed a deadline, schema: {type: boolean}}
        - {name: deadline, in: query, description: One that it has missed, schema: {type: string}}
        - {name: to, in: query, description: "Exclusive, and of its first event", schema: {type: string, format: date-time}}
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of entities
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Entity"}}}
        default: {$ref: "#/components/responses/Problem"}

components:
  schemas:
    EntityState:
      description: The first of these that holds
      enum: [needs_person, cancelled, waiting, done]

    Presence:
      description: An entity's state in one system, as far as Relevo has heard from it
      enum: [not_due, on_its_way, there, not_sure, refused, removed]

    Entity:
      type: object
      required: [entity, kind, state, labels, milestones, late, due, systems, created_at]
      additionalProperties: false
      properties:
        entity: {type: string}
        kind: {type: string}
        state: {$ref: "#/components/schemas/EntityState"}
        labels: {$ref: "#/components/schemas/Texts"}
        milestones: {type: object, description: "Those reached, and when", additionalProperties: {$ref: "#/components/schemas/Time"}}
        late: {type: array, description: The deadlines that it has missed, items: {type: string}}
        due: {type: object, description: When each running or missed deadline is up, additionalProperties: {$ref: "#/components/schemas/Time"}}
        systems:
          type: object
          additionalProperties:
            type: object
            required: [state]
            additionalProperties: false
            properties:
              state: {$ref: "#/components/schemas/Presence"}
              reference: {type: string}
              lacks_change: {type: boolean, description: "A change went to a link that was undone, or a repair has given the entity an id that this system was not told."}
        created_at: {$ref: "#/components/schemas/Time"}
