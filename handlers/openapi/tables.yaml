paths:
  /tables:
    get:
      operationId: listTables
      summary: The config's tables, and how many rows each has
      responses:
        "200":
          description: All of them
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Table"}}}
        default: {$ref: "#/components/responses/Problem"}
  /tables/{name}/rows:
    get:
      operationId: listRows
      summary: A table's rows, in the order of their keys
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: q, in: query, description: A part of any cell, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of rows
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/List"
                properties: {items: {items: {$ref: "#/components/schemas/Row"}}}
        default: {$ref: "#/components/responses/Problem"}
  /tables/{name}/rows/{key}:
    get:
      operationId: getRow
      summary: One row
      parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/rowKey"}]
      responses:
        "200": {$ref: "#/components/responses/Row"}
        default: {$ref: "#/components/responses/Problem"}
    put:
      operationId: putRow
      summary: Add a row or change it, and replay the dead letters that wait for it
      description: It needs the role that the table's `edit` names. A column that is left out stays as it is.
      parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/rowKey"}]
      requestBody:
        content:
          application/json:
            schema: {type: object, additionalProperties: {type: [string, number, "null"]}}
      responses:
        "200": {$ref: "#/components/responses/Row"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: removeRow
      summary: Remove a row
      parameters: [{$ref: "#/components/parameters/name"}, {$ref: "#/components/parameters/rowKey"}]
      responses:
        "204": {description: It is removed}
        default: {$ref: "#/components/responses/Problem"}
  /tables/{name}/uploads:
    post:
      operationId: loadTable
      summary: Add and change rows from a file, all or none, and replay the dead letters that wait for them
      description: The file is CSV or Excel, up to 32 MiB, in a form or as the whole body. It needs all the table's columns.
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: replace, in: query, description: Also remove the rows that the file lacks, schema: {type: boolean, default: false}}
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, contentMediaType: application/octet-stream}
          text/csv: {}
      responses:
        "200":
          description: How many rows it has changed
          content:
            application/json:
              schema:
                type: object
                required: [added, changed, removed, unchanged, left_out]
                additionalProperties: false
                properties:
                  added: {type: integer}
                  changed: {type: integer}
                  removed: {type: integer}
                  unchanged: {type: integer}
                  left_out: {type: integer, description: "Titles, totals, and rows with no key"}
        default: {$ref: "#/components/responses/Problem"}

components:
  parameters:
    rowKey: {name: key, in: path, required: true, description: "Percent-encoded, a slash too", schema: {type: string}}

  responses:
    Row:
      description: The row
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Row"}

  schemas:
    Table:
      type: object
      required: [name, columns, edit, rows]
      additionalProperties: false
      properties:
        name: {type: string}
        columns: {type: array, description: The first is the key, items: {type: string}}
        edit: {enum: [support, manager, admin]}
        rows: {type: integer}

    Row:
      description: A text for each column, by its name. For support, personal data is masked.
      type: object
      additionalProperties: {type: string}

    UsedRow:
      description: A row as a request was built with it, masked. It has no `row` where a default stood in.
      type: object
      required: [table, column, value]
      additionalProperties: false
      properties:
        table: {type: string}
        column: {type: string}
        value: {type: string}
        row: {$ref: "#/components/schemas/Row"}
