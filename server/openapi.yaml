openapi: 3.1.0
info:
  title: idocdb
  version: "1"
  description: >
    Any operation may also answer 401 (no valid token), 403 (a request from another site, a foreign Host name, or the
    intake token elsewhere than at /inbound) and 503 (the database is unavailable, or no memory became free), with an
    Error. An operation under /api answers 400 to a parameter that it does not have.
security: [{bearer: []}, {basic: []}]
paths:
  /inbound:
    post:
      summary: Load a message, and answer after the commit
      description: >
        The body is XML, a flat file or text, and may have Content-Encoding gzip. A charset in Content-Type overrides what
        it declares. A SOAP request gets a SOAP reply, or a fault, in place of the Receipt.
      requestBody:
        required: true
        content: {"*/*": {}}
      responses:
        "200": {$ref: "#/components/responses/Receipt", description: Every document is stored or a duplicate.}
        "400": {$ref: "#/components/responses/Receipt", description: The message is malformed. It is kept as a reject.}
        "413": {$ref: "#/components/responses/Error", description: The message is too large. It is not kept.}
        "415": {$ref: "#/components/responses/Error", description: The Content-Encoding is not gzip.}
        "422": {$ref: "#/components/responses/Receipt", description: Some document is rejected. It is kept as a reject.}
        "500":
          description: >
            A SOAP fault. In SOAP 1.1 it stands for 400 and 422, which SOAP 1.2 answers with 400. In both it refuses an
            unknown header that has mustUnderstand, and the message is then not kept.
          content: {text/xml: {}, application/soap+xml: {}}
        "503":
          description: >
            The database is unavailable, the queue is full, or no memory became free. Sending again is safe. If loading had
            begun, the answer also lists the documents that were committed.
          content:
            application/json:
              schema: {type: object, allOf: [{$ref: "#/components/schemas/Receipt"}], properties: {error: {type: string}}}
  /healthz:
    get:
      summary: Whether the process runs
      security: []
      responses:
        "200": {description: "Yes."}
  /readyz:
    get:
      summary: Whether intake can write to the database
      security: []
      responses:
        "200": {description: "Yes."}
        "503": {description: "No."}
  /metrics:
    get:
      summary: Prometheus metrics
      responses:
        "200": {description: Their names start with idocdb_ or process_., content: {text/plain: {}}}
  /api/openapi.yaml:
    get:
      summary: This description
      responses:
        "200": {description: The OpenAPI file., content: {application/yaml: {}}}
        "400": {$ref: "#/components/responses/Error"}
  /api/status:
    get:
      summary: Count the documents and rejects of each type
      responses:
        "200":
          description: The counts.
          content: {application/json: {schema: {$ref: "#/components/schemas/Counts"}}}
        "400": {$ref: "#/components/responses/Error"}
  /api/find:
    get:
      summary: Find the documents and rejects of all types that have a value, the oldest first
      parameters:
        - {name: value, in: query, required: true, schema: {type: string}, description: "A whole value of a searched field, a key or a file name. Leading zeros do not count."}
        - $ref: "#/components/parameters/largeLimit"
      responses:
        "200":
          description: The matches.
          content: {application/json: {schema: {$ref: "#/components/schemas/Found"}}}
        "400": {$ref: "#/components/responses/Error"}
  /api/changes:
    get:
      summary: Read the change feed
      parameters:
        - {name: after, in: query, schema: {type: integer}, description: "The last seq that you have handled. Without it, the feed starts at its oldest entry."}
        - $ref: "#/components/parameters/largeLimit"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ChangePage"}}}
        "400": {$ref: "#/components/responses/Error"}
        "410": {$ref: "#/components/responses/Error"}
  /api/documents:
    get:
      summary: List documents, the latest first
      parameters:
        - {name: type, in: query, schema: {type: string}, description: A mapping or an IDoc type.}
        - {name: key, in: query, schema: {type: string}, description: "A whole key, or its last part with or without leading zeros."}
        - name: field.NAME
          in: query
          schema: {type: string}
          description: >-
            A whole value of a field of the document's own row, as in field.MESTYP=ORDERS. NAME is a column or the end of a path.
            Of several names that are joined by |, one must match. Give one such parameter for each field.
        - {name: from, in: query, schema: {type: string}, description: Received at or after this RFC 3339 time or UTC date.}
        - {name: to, in: query, schema: {type: string}, description: Received before this time or date.}
        - {name: after, in: query, schema: {type: string}, description: The field next of the previous page.}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/DocumentPage"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/documents/{id}:
    get:
      summary: A document's entry in the catalog
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200":
          description: The document.
          content: {application/json: {schema: {$ref: "#/components/schemas/Document"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/documents/{id}/content:
    get:
      summary: A document, regenerated from its tables, in its envelope
      parameters:
        - $ref: "#/components/parameters/id"
        - {name: format, in: query, schema: {enum: [xml, flat]}, description: Convert an IDoc.}
      responses:
        "200": {$ref: "#/components/responses/File"}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
        "422": {$ref: "#/components/responses/Error", description: A value cannot be written.}
  /api/documents/{id}/original:
    get:
      summary: The whole message that a document came in, as it was received
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {$ref: "#/components/responses/File"}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/documents/{id}/rows:
    get:
      summary: A document's rows, by table
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200":
          description: The rows.
          content: {application/json: {schema: {$ref: "#/components/schemas/Rows"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/rejects:
    get:
      summary: List rejects, the oldest first
      parameters:
        - $ref: "#/components/parameters/mapping"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/path"
        - {name: after, in: query, schema: {type: integer}, description: The field next of the previous page.}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/RejectPage"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/rejects/{id}:
    get:
      summary: Why something was rejected
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200":
          description: The reject.
          content: {application/json: {schema: {$ref: "#/components/schemas/Reject"}}}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/rejects/{id}/input:
    get:
      summary: A rejected message as it was received, or a rejected document in its envelope
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200": {$ref: "#/components/responses/File"}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/rejects/replay:
    post:
      summary: Try the rejects again
      parameters:
        - $ref: "#/components/parameters/mapping"
        - $ref: "#/components/parameters/reason"
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/on_conflict"
      responses:
        "200": {$ref: "#/components/responses/Report"}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
  /api/rejects/{id}/replay:
    post:
      summary: Try one reject again
      parameters:
        - $ref: "#/components/parameters/id"
        - $ref: "#/components/parameters/on_conflict"
      responses:
        "200": {$ref: "#/components/responses/Report"}
        "400": {$ref: "#/components/responses/Error"}
        "404": {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic, description: "The token is the password, with any user name."}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
    largeLimit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}}
    mapping: {name: type, in: query, schema: {type: string}, description: A mapping or an IDoc type.}
    reason: {name: reason, in: query, schema: {$ref: "#/components/schemas/Reason"}}
    path: {name: path, in: query, schema: {type: string}, description: The field that has the problem.}
    on_conflict: {name: on_conflict, in: query, schema: {enum: [reject, keep, replace, skip], default: reject}}
  responses:
    Error:
      description: What is wrong.
      content: {application/json: {schema: {type: object, properties: {error: {type: string}}}}}
    File:
      description: An attachment.
      content: {application/octet-stream: {}}
    Report:
      description: The outcomes of the documents.
      content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}
    Receipt:
      description: The outcome of each document.
      content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
  schemas:
    Reason: {enum: [malformed, unclaimed, invalid, repeated, unmapped, conflict, refused]}
    Problem:
      type: object
      properties:
        reason: {$ref: "#/components/schemas/Reason"}
        file: {type: string}
        line: {type: integer}
        path: {type: string}
        value: {type: string}
        cause: {type: string}
        hint: {type: string, description: "What the sender or the operator can do next."}
    Reject:
      allOf: [{$ref: "#/components/schemas/Problem"}]
      properties:
        id: {type: integer}
        mapping: {type: string}
        idoc_type: {type: string}
        key: {type: string}
        whole_message: {type: boolean}
        rejected_at: {type: string, format: date-time, description: When it first arrived.}
        stored_document: {type: integer, description: The stored document that has its key.}
        superseded: {type: boolean, description: That document arrived later.}
    RejectPage:
      type: object
      properties:
        rejects: {type: array, items: {$ref: "#/components/schemas/Reject"}}
        next: {type: integer, description: Absent on the last page.}
    Document:
      type: object
      properties:
        id: {type: integer}
        mapping: {type: string}
        key: {type: string}
        number: {type: string, description: "Its first value in a field with search, such as the number of an order."}
        file: {type: string}
        size: {type: integer}
        received_at: {type: string, format: date-time}
        has_original: {type: boolean}
    DocumentPage:
      type: object
      properties:
        documents: {type: array, items: {$ref: "#/components/schemas/Document"}}
        next: {type: string, description: Absent on the last page.}
        left_out: {type: array, items: {type: string}, description: "The mappings that were not searched, since they have no column for one of the fields."}
    Found:
      type: object
      properties:
        matches:
          type: array
          items:
            type: object
            properties:
              id: {type: integer, description: "Of the document, or of the reject."}
              mapping: {type: string}
              status: {enum: [stored, rejected]}
              path: {type: string, description: "The field that has the value, or (key), or (file name)."}
              value: {type: string}
              key: {type: string}
              number: {type: string, description: "Of a stored document: its first value in a field with search."}
              file: {type: string}
              received_at: {type: [string, "null"], format: date-time}
        more: {type: boolean, description: There are later matches than the limit allows.}
        searched:
          type: object
          description: The fields that were searched, by mapping. Keys and file names always are.
          additionalProperties: {type: array, items: {type: string}}
        unsearched:
          type: array
          description: The 100 largest groups of rejects whose fields no mapping could read. Only their file names and IDoc numbers were searched.
          items:
            type: object
            properties:
              mapping: {type: string}
              idoc_type: {type: string}
              reason: {type: string}
              path: {type: string}
              count: {type: integer}
    ChangePage:
      type: object
      properties:
        changes:
          type: array
          items:
            type: object
            properties:
              seq: {type: integer}
              document: {type: integer}
              mapping: {type: string}
              kind: {enum: [stored, replaced, deleted]}
              at: {type: string, format: date-time}
        next: {type: integer, description: Absent if no more changes follow yet.}
    Rows:
      type: object
      properties:
        id: {type: integer}
        mapping: {type: string}
        tables:
          type: object
          description: The tables that have rows. Values are text as PostgreSQL prints them, so that no amount becomes a float.
          additionalProperties: {type: array, items: {type: object, additionalProperties: {type: [string, "null"]}}}
    Report:
      type: object
      properties:
        received: {type: integer}
        stored: {type: integer}
        duplicates: {type: integer}
        rejected: {type: integer}
        replaced: {type: integer, description: Stored documents that took the place of an earlier version.}
        doubtful: {type: integer, description: Duplicates without a key in a message that also has new documents without one.}
        doubtful_duplicates:
          type: array
          maxItems: 1000
          items:
            type: object
            properties: {file: {type: string}, line: {type: integer}, document: {type: integer}}
        pruned: {type: integer, description: Duplicates of pruned documents. The originals of their messages are not kept.}
        deleted_records: {type: integer, description: Duplicates that are records which were deleted from their log.}
        without_key: {type: array, items: {type: string}, description: Mappings whose documents could replace nothing.}
        equal_elsewhere: {type: integer, description: Stored documents without a key that equal one in another envelope or log.}
        skipped: {type: integer, description: Rejects that a replay skipped because the stored version is newer.}
        unmapped: {type: integer, description: Stored documents with content that has no column.}
        unmapped_fields: {type: array, items: {$ref: "#/components/schemas/FieldCount"}}
        kept_invalid:
          type: array
          description: "Fields with a value that their format cannot read, and that `invalid: keep` has stored as NULL. Absent if there is none."
          items: {$ref: "#/components/schemas/FieldCount"}
    FieldCount:
      type: object
      properties: {mapping: {type: string}, path: {type: string}, kind: {type: string}, documents: {type: integer}}
    Receipt:
      allOf: [{$ref: "#/components/schemas/Report"}]
      properties:
        documents:
          type: array
          maxItems: 100000
          items:
            type: object
            properties:
              status: {enum: [stored, duplicate, rejected]}
              id: {type: integer}
              replaced: {type: boolean}
              mapping: {type: string}
              key: {type: string}
              line: {type: integer}
              problem: {$ref: "#/components/schemas/Problem"}
    Counts:
      type: object
      properties:
        types:
          type: array
          items:
            type: object
            properties:
              mapping: {type: string}
              version: {type: integer}
              documents: {type: integer}
              rejects: {type: integer}
              last_received: {type: [string, "null"], format: date-time}
        documents: {type: integer}
        rejects: {type: integer}
        messages: {type: integer}
        original_bytes: {type: integer}
        outbox:
          type: array
          items:
            type: object
            properties: {destination: {type: string}, state: {enum: [pending, sent, failed, unknown]}, documents: {type: integer}}
