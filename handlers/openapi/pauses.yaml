paths:
  /systems/{name}/pause:
    post:
      operationId: pauseSystem
      summary: Hold back the deliveries of a system (admin)
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Pause"}
        default: {$ref: "#/components/responses/Problem"}
  /systems/{name}/resume:
    post:
      operationId: resumeSystem
      summary: End the pause of a system (admin)
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Pause"}
        default: {$ref: "#/components/responses/Problem"}
  /systems/{name}/retry:
    post:
      operationId: retrySystem
      summary: Try what waits for a system, now
      description: >-
        One delivery goes first, and the rest if it gets an answer. With nothing to send, Relevo reads the system's
        own address. It waits up to 8 s for the answer.
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200": {$ref: "#/components/responses/Tried"}
        default: {$ref: "#/components/responses/Problem"}
  /systems/{name}/test:
    post:
      operationId: testSystem
      summary: Sign in to a system, and make its `test` or else read its own address
      parameters:
        - $ref: "#/components/parameters/name"
      responses:
        "200": {$ref: "#/components/responses/Tried"}
        default: {$ref: "#/components/responses/Problem"}
  /sources/{name}/pause:
    post:
      operationId: pauseSource
      summary: Hold back the deliveries of a source (admin)
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Pause"}
        default: {$ref: "#/components/responses/Problem"}
  /sources/{name}/resume:
    post:
      operationId: resumeSource
      summary: End the pause of a source (admin)
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Pause"}
        default: {$ref: "#/components/responses/Problem"}
  /flows/{name}/pause:
    post:
      operationId: pauseFlow
      summary: Hold back the deliveries of a flow (admin)
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Pause"}
        default: {$ref: "#/components/responses/Problem"}
  /flows/{name}/resume:
    post:
      operationId: resumeFlow
      summary: End the pause of a flow (admin)
      parameters:
        - $ref: "#/components/parameters/name"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                reason: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Pause"}
        default: {$ref: "#/components/responses/Problem"}

components:
  responses:
    Tried:
      description: What came of it
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [ok, detail]
            properties:
              ok: {type: boolean, description: Whether the system answered properly}
              detail: {type: string}
    Pause:
      description: Whether it is now paused
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [kind, name, paused]
            properties:
              kind: {enum: [system, source, flow]}
              name: {type: string}
              paused: {type: boolean}
