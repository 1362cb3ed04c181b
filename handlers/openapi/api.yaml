openapi: 3.1.0
info:
  title: Relevo
  version: "1"
  description: >
    Every call needs a token from `relevo token create EMAIL`, and acts with that user's role.
    Personal data and secrets are masked, apart from the labels that a source's `show` picks.
    Lists are newest first, and filters combine with "and". An unknown or repeated filter is refused.
servers:
  - url: /api/v1
security:
  - token: []

paths:
  /openapi.yaml:
    get:
      operationId: describe
      summary: This file
      responses:
        "200": {description: The description of the API, content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    period: {name: period, in: query, description: "The last one, in place of `from`", schema: {enum: [hour, day, week]}}
    from: {name: from, in: query, schema: {type: string, format: date-time}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
    cursor: {name: cursor, in: query, description: The `next` of the page before, schema: {type: string}}

  responses:
    Problem:
      description: >
        401 for a missing or unknown token, 403 for too low a role, 404, 409 for an action that a guard
        stops, 422 for input that makes no sense, and 503 with Retry-After while the database is away.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  schemas:
    State: {enum: [waiting, running, done, skipped, dead, discarded, compensated]}
    LetterState: {enum: [open, replayed, resolved, discarded]}
    Cause:
      enum: [invalid_event, key_conflict, out_of_order, mapping_failed, value_missing, refused, unauthorized,
        retries_exhausted, outcome_unknown, contract_drift, undo_failed, link_undone]
    Time: {type: string, format: date-time}
    Texts: {type: object, additionalProperties: {type: string}}

    List:
      type: object
      required: [items, next]
      properties:
        items: {type: array}
        next: {type: [string, "null"]}

    Problem:
      type: object
      required: [type, title, status, detail, code]
      additionalProperties: false
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        code: {type: string, description: "Stable, unlike the wording of `detail`"}
        correlation_id: {type: string}

    Reason:
      type: object
      required: [code, text]
      additionalProperties: false
      properties:
        code: {type: string}
        args: {$ref: "#/components/schemas/Texts"}
        cause: {type: object, description: "The code and args of what lies behind it, which text includes."}
        text: {type: string}
