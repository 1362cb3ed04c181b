paths:
  /links:
    get:
      operationId: listLinks
      summary: List links, newest first
      parameters:
        - {name: entity, in: query, description: "Its name, such as `order:1001`", schema: {type: string}}
        - {name: flow, in: query, schema: {type: string}}
        - {name: system, in: query, schema: {type: string}}
        - {name: undone, in: query, schema: {type: boolean}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of links
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Link"}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: makeLink
      summary: Say that a flow's work for an entity was done in a system by other means
      description: >
        Nothing is then created there for that flow, and what waited for it goes on. The entity need not have an event yet.
        409 if the reference is another entity's, or if the step's lookup finds another record or none.
        A lookup that fails refuses nothing, and `unchecked` says so. Asking again for a link that stands gives that link.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [entity, flow, system, reference, reason]
              additionalProperties: false
              properties:
                entity: {type: string, description: "Its name, such as `order:1001`"}
                flow: {type: string}
                system: {type: string}
                reference: {type: string, description: The record's id in that system}
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Link"}
        default: {$ref: "#/components/responses/Problem"}

  /links/{id}:
    get:
      operationId: getLink
      summary: Read a link, and what has been sent while it stood
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {$ref: "#/components/responses/Link"}
        default: {$ref: "#/components/responses/Problem"}

  /links/{id}/undo:
    post:
      operationId: undoLink
      summary: Take a link back
      description: The deliveries that went by it become dead letters. The writes in `sent` stay as they are in their systems.
      parameters: [{$ref: "#/components/parameters/id"}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [reason], additionalProperties: false, properties: {reason: {type: string}}}
      responses:
        "200": {$ref: "#/components/responses/Link"}
        default: {$ref: "#/components/responses/Problem"}

components:
  responses:
    Link:
      description: The link
      content: {application/json: {schema: {$ref: "#/components/schemas/Link"}}}

  schemas:
    Link:
      type: object
      required: [id, entity, flow, system, reference, checked, actor, reason, created_at, undone_at]
      additionalProperties: false
      properties:
        id: {type: string}
        entity: {type: string}
        flow: {type: string}
        system: {type: string}
        reference: {type: string}
        checked: {type: boolean, description: Whether the step's lookup found the record}
        unchecked: {$ref: "#/components/schemas/Reason"}
        actor: {type: string}
        reason: {type: string}
        created_at: {$ref: "#/components/schemas/Time"}
        undone_at: {type: [string, "null"], format: date-time}
        sent:
          type: array
          description: The entity's writes that systems took while the link stood. It is given for one link, and on undoing.
          items:
            type: object
            required: [flow, step, system, at]
            additionalProperties: false
            properties: {flow: {type: string}, step: {type: string}, system: {type: string}, at: {$ref: "#/components/schemas/Time"}}
