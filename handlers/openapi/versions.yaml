paths:
  /config/versions:
    get:
      operationId: listVersions
      summary: List the configs that have run, newest first (admin)
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of versions
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Version"}}}
        default: {$ref: "#/components/responses/Problem"}
components:
  schemas:
    Version:
      type: object
      required: [id, author, reason, running, created_at]
      additionalProperties: false
      properties:
        id: {type: string}
        author: {type: string}
        reason: {type: string}
        file: {type: string, description: "Its name, unless the config is stored"}
        restores: {type: string, description: The version that it goes back to}
        running: {type: boolean, description: On the node that answers}
        created_at: {$ref: "#/components/schemas/Time"}
