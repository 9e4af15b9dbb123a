openapi: 3.0.3
info:
  title: Touchpoint API
  version: '1'
  description: 'Upload documents with `POST batches/`, poll `batches/{id}/` until
    it is `ready`, review them, and fetch the data from an export, the feed or a webhook.
    Send `Authorization: Token …` with each request.'
paths:
  /api/v1/approvals/:
    get:
      operationId: approvals_list
      summary: List what waits for a second approval
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - approvals
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSecondApprovalList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/{id}/claim/:
    post:
      operationId: audits_claim_create
      summary: Claim one audit
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - audits
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DraftForm'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/{id}/edits/:
    post:
      operationId: audits_edits_create
      summary: Save keyed values and active time
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - audits
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EditsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DraftState'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/{id}/settle/:
    post:
      operationId: audits_settle_create
      summary: Settle an audit
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - audits
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RulingsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Settled'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/{id}/skip/:
    post:
      operationId: audits_skip_create
      summary: Leave the audit to others
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - audits
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TurnRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/{id}/submit/:
    post:
      operationId: audits_submit_create
      summary: Hand the audit in
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - audits
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubmitRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Keyed'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/{id}/type/:
    post:
      operationId: audits_type_create
      summary: Key the document as another type
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - audits
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TypeChangeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DraftForm'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/disputed/:
    get:
      operationId: audits_disputed_list
      summary: List the audits that wait for a manager
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - audits
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDisputedAuditList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/next/:
    post:
      operationId: audits_next_create
      summary: Claim the next audit, as an empty form
      tags:
      - audits
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DraftForm'
          description: ''
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/queue/:
    get:
      operationId: audits_queue_retrieve
      summary: See the audits that wait for you
      tags:
      - audits
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QueueState'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/audits/skips/:
    delete:
      operationId: audits_skips_destroy
      summary: Bring back the audits that you skipped
      tags:
      - audits
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/batches/:
    get:
      operationId: batches_list
      summary: List batches
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - batches
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedBatchSummaryList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: batches_create
      summary: Upload a batch
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A request repeated with its key returns the same batch.
      - in: query
        name: wait
        schema:
          type: integer
          maximum: 120
          minimum: 0
          default: 0
        description: Answer once the batch is ready, or after this many seconds at
          the latest.
      tags:
      - batches
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/NewBatchRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/batches/{id}/:
    get:
      operationId: batches_retrieve
      summary: See how far a batch has got
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: query
        name: wait
        schema:
          type: integer
          maximum: 120
          minimum: 0
          default: 0
        description: Answer once the batch is ready, or after this many seconds at
          the latest.
      tags:
      - batches
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/batches/{id}/dismiss/:
    post:
      operationId: batches_dismiss_create
      summary: Dismiss problems that were dealt with
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - batches
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DismissalRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/batches/{id}/export.{extension}:
    get:
      operationId: batches_export
      summary: Export a batch
      parameters:
      - in: query
        name: document_type
        schema:
          type: string
      - in: path
        name: extension
        schema:
          type: string
          enum:
          - csv
          - jsonl
          - xlsx
        required: true
      - in: query
        name: from
        schema:
          type: string
          format: date
        description: The day that it finished, inclusive.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: query
        name: layout
        schema:
          type: string
        description: An export layout's name.
      - in: query
        name: reference
        schema:
          type: string
          minLength: 1
      - in: query
        name: reviewer
        schema:
          type: string
          minLength: 1
        description: A user name.
      - in: query
        name: stage
        schema:
          enum:
          - final
          - machine
          type: string
          default: final
          minLength: 1
        description: |-
          * `final` - final
          * `machine` - machine
      - in: query
        name: state
        schema:
          enum:
          - reading
          - splitting
          - classifying
          - extracting
          - routing
          - teaching
          - review
          - second_approval
          - approved
          - auto_approved
          - extracted
          - taught
          - rejected
          - failed
          - duplicate
          - split
          - joined
          type: string
          minLength: 1
        description: |-
          * `reading` - Reading
          * `splitting` - Splitting
          * `classifying` - Classifying
          * `extracting` - Extracting
          * `routing` - Routing
          * `teaching` - Teaching
          * `review` - To review
          * `second_approval` - Awaiting second approval
          * `approved` - Approved
          * `auto_approved` - Auto-approved
          * `extracted` - Extracted
          * `taught` - Taught
          * `rejected` - Rejected
          * `failed` - Failed
          * `duplicate` - Duplicate
          * `split` - Split
          * `joined` - Joined again
      - in: query
        name: to
        schema:
          type: string
          format: date
        description: The day that it finished, inclusive.
      - in: query
        name: year
        schema:
          type: integer
          maximum: 9999
          minimum: 1
        description: 'With a layout: only this year''s documents, by issue date.'
      tags:
      - batches
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/batches/{id}/files/:
    post:
      operationId: batches_files_create
      summary: Add files to a batch
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - batches
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FilesRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/batches/{id}/gold/:
    post:
      operationId: batches_gold_create
      summary: Attach gold to a batch
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - batches
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/GoldRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/batches/{id}/rerun/:
    post:
      operationId: batches_rerun_create
      summary: Run a test set again
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - batches
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RerunRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/bookings/:
    get:
      operationId: bookings_list
      summary: List what is waiting, booked and refused
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: status
        schema:
          type: string
          minLength: 1
          default: ''
        description: waiting, booked, refused
      tags:
      - bookings
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedBookedDocumentList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/document-types/:
    get:
      operationId: document_types_list
      summary: List document types
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - document-types
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDocumentTypeList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: document_types_create
      summary: Create a document type
      parameters:
      - in: query
        name: name
        schema:
          type: string
        description: For a JSON Schema that has no title.
      tags:
      - document-types
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DocumentTypeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DocumentType'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/document-types/{name}/:
    get:
      operationId: document_types_retrieve
      summary: Read a document type
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DocumentType'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    put:
      operationId: document_types_update
      summary: Change a document type
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DocumentTypeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DocumentType'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/document-types/{name}/blank.xlsx:
    get:
      operationId: document_types_blank_sheet
      summary: Download a blank sheet for gold
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        description: List this batch's files.
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/document-types/{name}/json-schema/:
    get:
      operationId: document_types_json_schema_retrieve
      summary: Read a document type as a JSON Schema
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/document-types/{name}/language-model/:
    get:
      operationId: document_types_language_model_retrieve
      summary: Read when a type's documents go to a language model
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LanguageModelUse'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    put:
      operationId: document_types_language_model_update
      summary: Choose when a type's documents go to a language model
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LanguageModelUseRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LanguageModelUse'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/document-types/{name}/new-fields/:
    get:
      operationId: document_types_new_fields_list
      summary: List the fields that a built-in type has gained
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/TypeField'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: document_types_new_fields_create
      summary: Add the fields that a built-in type has gained
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DocumentType'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/document-types/{name}/policy/:
    get:
      operationId: document_types_policy_retrieve
      summary: See a type's audit rate, auto-approval and evidence
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TypePolicy'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: document_types_policy_partial_update
      summary: Change a type's audit rate or auto-approval
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedTypePolicyRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TypePolicy'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/document-types/{name}/understand/:
    post:
      operationId: document_types_understand_create
      summary: See how typed text would be read
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - document-types
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TypedRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Understood'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/:
    get:
      operationId: documents_list
      summary: Search and list documents
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
      - in: query
        name: document_type
        schema:
          type: string
        description: The type's name
      - in: query
        name: from
        schema:
          type: string
          format: date
        description: First day received
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: passed
        schema:
          type: boolean
        description: Passed to a manager
      - in: query
        name: q
        schema:
          type: string
        description: Words, each in a name, reference, sender, subject or value
      - in: query
        name: reference
        schema:
          type: string
        description: Exactly as it was uploaded
      - in: query
        name: reviewer
        schema:
          type: string
        description: Who finished it
      - in: query
        name: sort
        schema:
          type: string
          enum:
          - -date
          - -number
          - -received
          - -total
          - date
          - number
          - received
          - total
        description: |-
          With a minus, the largest first. Left out: the newest first

          * `number` - number
          * `-number` - -number
          * `date` - date
          * `-date` - -date
          * `total` - total
          * `-total` - -total
          * `received` - received
          * `-received` - -received
      - in: query
        name: state
        schema:
          type: string
          enum:
          - approved
          - auto_approved
          - classifying
          - duplicate
          - extracted
          - extracting
          - failed
          - joined
          - reading
          - rejected
          - review
          - routing
          - second_approval
          - split
          - splitting
          - taught
          - teaching
        description: |-
          * `reading` - Reading
          * `splitting` - Splitting
          * `classifying` - Classifying
          * `extracting` - Extracting
          * `routing` - Routing
          * `teaching` - Teaching
          * `review` - To review
          * `second_approval` - Awaiting second approval
          * `approved` - Approved
          * `auto_approved` - Auto-approved
          * `extracted` - Extracted
          * `taught` - Taught
          * `rejected` - Rejected
          * `failed` - Failed
          * `duplicate` - Duplicate
          * `split` - Split
          * `joined` - Joined again
      - in: query
        name: to
        schema:
          type: string
          format: date
        description: Last day received
      - in: query
        name: type
        schema:
          type: string
        description: The same as `document_type`
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDocumentSummaryList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/:
    get:
      operationId: documents_retrieve
      summary: Fetch a document with its values
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Document'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: documents_destroy
      summary: Erase a document for good
      parameters:
      - in: query
        name: copies
        schema:
          type: boolean
          default: false
        description: Also erase the other uploads of the same bytes.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/booking/:
    post:
      operationId: documents_booking_create
      summary: Report a document as booked or refused
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BookingRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BookedDocument'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/copies/:
    get:
      operationId: documents_copies_list
      summary: List the other uploads of a document's bytes, which erasing it would
        leave
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCopyList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/discard/:
    post:
      operationId: documents_discard_create
      summary: Make this move, without a claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/enclosures/{number}/:
    get:
      operationId: documents_enclosures_retrieve
      summary: Download a cover note or another file that came with a document
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/history/:
    get:
      operationId: documents_history_list
      summary: See who did what to a document
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/HistoryEntry'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/join/:
    post:
      operationId: documents_join_create
      description: Name the whole, or any of its parts.
      summary: Join the parts of a split file again
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Whole'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/original/:
    get:
      operationId: documents_original_retrieve
      summary: Download a document's file as it was sent, or a part's own pages
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/pages/{number}/image/:
    get:
      operationId: documents_pages_image_retrieve
      summary: Fetch the picture of a page
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: query
        name: size
        schema:
          type: string
          enum:
          - large
          - page
          - thumb
          default: page
      - in: query
        name: v
        schema:
          type: string
        description: 'Any text: it tells pictures apart in a cache.'
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            image/*:
              schema:
                type: string
                format: binary
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/pages/{number}/read/:
    post:
      operationId: documents_pages_read_create
      summary: Run OCR on a part of a page
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RegionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RegionWords'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/pages/{number}/words/:
    get:
      operationId: documents_pages_words_retrieve
      summary: Fetch the words of a page
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PageWords'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/reject/:
    post:
      operationId: documents_reject_create
      summary: Make this move, without a claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/retry/:
    post:
      operationId: documents_retry_create
      summary: Try a failed document again
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/return/:
    post:
      operationId: documents_return_create
      summary: Make this move, without a claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/rows/:
    post:
      operationId: documents_rows_create
      description: Nothing is stored. Save what you accept as edits.
      summary: Propose a table's other rows from corrected ones
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExampleRowsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProposedRows'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/search/:
    get:
      operationId: documents_search_retrieve
      summary: Find text on a document's pages
      parameters:
      - in: query
        name: field
        schema:
          type: string
          minLength: 1
          default: ''
          maxLength: 129
        description: Take `q` as its value, and find any spelling of it.
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: query
        name: most
        schema:
          type: integer
          maximum: 500
          minimum: 1
          default: 500
      - in: query
        name: q
        schema:
          type: string
          minLength: 1
          maxLength: 1000
        required: true
      - in: query
        name: type
        schema:
          type: string
          minLength: 1
          default: ''
          maxLength: 64
        description: The type that has `field`.
      tags:
      - documents
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Hits'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/second-approve/:
    post:
      operationId: documents_second_approve_create
      summary: Make this move, without a claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/send-back/:
    post:
      operationId: documents_send_back_create
      summary: Make this move, without a claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/unpass/:
    post:
      operationId: documents_unpass_create
      summary: Make this move, without a claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/{id}/withdraw/:
    post:
      operationId: documents_withdraw_create
      summary: Make this move, without a claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/documents/moves/:
    post:
      operationId: documents_moves_create
      summary: Make one move on many documents
      tags:
      - documents
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BulkMoveRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MovesMade'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/export-layouts/:
    get:
      operationId: export_layouts_list
      summary: List export layouts
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - export-layouts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedExportLayoutList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: export_layouts_create
      summary: Add an export layout
      tags:
      - export-layouts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExportLayoutRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExportLayout'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/export-layouts/{id}/:
    get:
      operationId: export_layouts_retrieve
      summary: See an export layout
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - export-layouts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExportLayout'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    put:
      operationId: export_layouts_update
      summary: Change an export layout
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - export-layouts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExportLayoutRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExportLayout'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: export_layouts_destroy
      summary: Delete an export layout
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - export-layouts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/export-layouts/preview/:
    post:
      operationId: export_layouts_preview_create
      summary: See the latest documents in a layout
      tags:
      - export-layouts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LayoutPreviewRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LayoutText'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/export.{extension}:
    get:
      operationId: exports_filtered
      summary: Export the documents that match a filter
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
        description: 'Left out: all real work.'
      - in: query
        name: document_type
        schema:
          type: string
      - in: path
        name: extension
        schema:
          type: string
          enum:
          - csv
          - jsonl
          - xlsx
        required: true
      - in: query
        name: from
        schema:
          type: string
          format: date
        description: The day that it finished, inclusive.
      - in: query
        name: layout
        schema:
          type: string
        description: An export layout's name.
      - in: query
        name: reference
        schema:
          type: string
          minLength: 1
      - in: query
        name: reviewer
        schema:
          type: string
          minLength: 1
        description: A user name.
      - in: query
        name: stage
        schema:
          enum:
          - final
          - machine
          type: string
          default: final
          minLength: 1
        description: |-
          * `final` - final
          * `machine` - machine
      - in: query
        name: state
        schema:
          enum:
          - reading
          - splitting
          - classifying
          - extracting
          - routing
          - teaching
          - review
          - second_approval
          - approved
          - auto_approved
          - extracted
          - taught
          - rejected
          - failed
          - duplicate
          - split
          - joined
          type: string
          minLength: 1
        description: |-
          * `reading` - Reading
          * `splitting` - Splitting
          * `classifying` - Classifying
          * `extracting` - Extracting
          * `routing` - Routing
          * `teaching` - Teaching
          * `review` - To review
          * `second_approval` - Awaiting second approval
          * `approved` - Approved
          * `auto_approved` - Auto-approved
          * `extracted` - Extracted
          * `taught` - Taught
          * `rejected` - Rejected
          * `failed` - Failed
          * `duplicate` - Duplicate
          * `split` - Split
          * `joined` - Joined again
      - in: query
        name: to
        schema:
          type: string
          format: date
        description: The day that it finished, inclusive.
      - in: query
        name: year
        schema:
          type: integer
          maximum: 9999
          minimum: 1
        description: 'With a layout: only this year''s documents, by issue date.'
      tags:
      - exports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/exports/:
    get:
      operationId: exports_list
      summary: List your exports of what was new
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - exports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedExportList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: exports_create
      summary: Make an export of what is new since your last
      tags:
      - exports
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TypeFilterRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Export'
          description: ''
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/exports/{id}/:
    delete:
      operationId: exports_destroy
      summary: Take back your latest export
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - exports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/exports/{id}.{extension}:
    get:
      operationId: exports_download
      summary: Download one of your exports
      parameters:
      - in: path
        name: extension
        schema:
          type: string
          enum:
          - csv
          - jsonl
          - xlsx
        required: true
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: query
        name: layout
        schema:
          type: string
        description: An export layout's name.
      - in: query
        name: year
        schema:
          type: integer
          maximum: 9999
          minimum: 1
        description: 'With a layout: only this year''s documents, by issue date.'
      tags:
      - exports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/feed/:
    get:
      operationId: feed_retrieve
      summary: Poll for finished and repaired documents
      parameters:
      - in: query
        name: cursor
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          default: 0
        description: From the last answer.
      - in: query
        name: document_type
        schema:
          type: string
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      tags:
      - feed
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Feed'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/lists/:
    get:
      operationId: lists_list
      summary: List your company's own lists
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - lists
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedReferenceListList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/lists/{name}/:
    get:
      operationId: lists_retrieve
      summary: See a list's columns and size
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - lists
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReferenceList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: lists_destroy
      summary: Delete a list with its entries
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - lists
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/lists/{name}/entries/:
    get:
      operationId: lists_entries_list
      summary: List the entries, or with `q` find the best 20
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: q
        schema:
          type: string
      tags:
      - lists
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedListEntryList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: lists_entries_create
      summary: Add, change and retire entries
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - lists
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ListUpdateRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ListChanges'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/lists/{name}/import/:
    post:
      operationId: lists_import_create
      summary: Make a list match a file
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - lists
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/ListImportRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ListChanges'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/:
    get:
      operationId: models_list
      summary: List models
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedModelList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{name}/:
    get:
      operationId: models_retrieve
      summary: See how a model stands
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: models_partial_update
      summary: Change a model's settings
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPolicyRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{name}/roll-back/:
    post:
      operationId: models_roll_back_create
      summary: Return to the version published before
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: query
        name: to
        schema:
          type: integer
        description: 'The version that you mean. If it would be another: 409.'
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Version'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{name}/versions/:
    get:
      operationId: models_versions_list
      summary: List a model's versions
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedVersionSummaryList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: models_versions_create
      summary: Train a new version
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TrainingRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Version'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{name}/versions/{number}/:
    get:
      operationId: models_versions_retrieve
      summary: Read a version and its test figures
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Version'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{name}/versions/{number}/compare/{rival}/:
    get:
      operationId: models_versions_compare_retrieve
      summary: Read a comparison of two versions
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: path
        name: rival
        schema:
          type: integer
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: models_versions_compare_create
      summary: Compare two versions
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: path
        name: rival
        schema:
          type: integer
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{name}/versions/{number}/publish/:
    post:
      operationId: models_versions_publish_create
      summary: Publish a version
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: number
        schema:
          type: integer
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Version'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/models/{name}/versions/{number}/test-files/:
    get:
      operationId: models_versions_test_files_list
      summary: List a version's test files
      parameters:
      - in: query
        name: actual
        schema:
          type: string
          minLength: 1
        description: The true type.
      - in: query
        name: count
        schema:
          enum:
          - tp
          - fp
          - fn
          type: string
          minLength: 1
        description: |-
          Files that add to it.

          * `tp` - tp
          * `fp` - fp
          * `fn` - fn
      - in: query
        name: field
        schema:
          type: string
          minLength: 1
        description: Such as `total` or `items.amount`.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: predicted
        schema:
          type: string
          minLength: 1
        description: The classifier's answer.
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedHeldOutList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reports/{name}/:
    get:
      operationId: reports_retrieve
      summary: Fetch the figures of a report page
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
      - in: query
        name: convention
        schema:
          type: string
          enum:
          - decipher
          - standard
      - in: query
        name: currency
        schema:
          type: string
        description: Currency
      - in: query
        name: document_type
        schema:
          type: string
      - in: query
        name: error_cost
        schema:
          type: number
          format: double
        description: Cost of an error that escapes
      - in: query
        name: escaped_per_100
        schema:
          type: number
          format: double
        description: Errors that escape, per 100 documents
      - in: query
        name: evaluation
        schema:
          type: string
          enum:
          - position
          - text
          - value
      - in: query
        name: field
        schema:
          type: string
        description: 'For thresholds: one field, as invoice.total.'
      - in: query
        name: from
        schema:
          type: string
          format: date
        description: The first day of finishing.
      - in: query
        name: hourly_cost
        schema:
          type: number
          format: double
        description: Cost of an hour's work
      - in: query
        name: manual_seconds
        schema:
          type: number
          format: double
        description: Seconds to key a document by hand
      - in: query
        name: margin_percent
        schema:
          type: number
          format: double
        description: Margin on an assumed keying time, %
      - in: query
        name: model
        schema:
          type: integer
        description: The number of a model version.
      - in: query
        name: monthly_running_cost
        schema:
          type: number
          format: double
        description: Running cost a month
      - in: path
        name: name
        schema:
          type: string
          enum:
          - accuracy
          - actions
          - learning
          - overview
          - reviewers
          - roi
          - thresholds
        required: true
      - in: query
        name: reviewer
        schema:
          type: string
        description: A user name.
      - in: query
        name: running_cost
        schema:
          type: number
          format: double
        description: Running cost of the whole period
      - in: query
        name: seconds_per_review
        schema:
          type: number
          format: double
        description: Seconds a review
      - in: query
        name: setup_cost
        schema:
          type: number
          format: double
        description: Set-up cost
      - in: query
        name: source
        schema:
          type: string
        description: built-in, predictions or an extractor's name.
      - in: query
        name: threshold
        schema:
          type: number
          format: double
        description: 'For thresholds: that of the headline.'
      - in: query
        name: to
        schema:
          type: string
          format: date
        description: The last day, which is included.
      - in: query
        name: volume
        schema:
          type: integer
        description: 'For actions: the documents of next month.'
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reports/{name}.{extension}:
    get:
      operationId: reports_download
      summary: Download the tables of a report page
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
      - in: query
        name: convention
        schema:
          type: string
          enum:
          - decipher
          - standard
      - in: query
        name: currency
        schema:
          type: string
        description: Currency
      - in: query
        name: document_type
        schema:
          type: string
      - in: query
        name: error_cost
        schema:
          type: number
          format: double
        description: Cost of an error that escapes
      - in: query
        name: escaped_per_100
        schema:
          type: number
          format: double
        description: Errors that escape, per 100 documents
      - in: query
        name: evaluation
        schema:
          type: string
          enum:
          - position
          - text
          - value
      - in: path
        name: extension
        schema:
          type: string
          enum:
          - csv
          - xlsx
        required: true
      - in: query
        name: field
        schema:
          type: string
        description: 'For thresholds: one field, as invoice.total.'
      - in: query
        name: from
        schema:
          type: string
          format: date
        description: The first day of finishing.
      - in: query
        name: hourly_cost
        schema:
          type: number
          format: double
        description: Cost of an hour's work
      - in: query
        name: manual_seconds
        schema:
          type: number
          format: double
        description: Seconds to key a document by hand
      - in: query
        name: margin_percent
        schema:
          type: number
          format: double
        description: Margin on an assumed keying time, %
      - in: query
        name: model
        schema:
          type: integer
        description: The number of a model version.
      - in: query
        name: monthly_running_cost
        schema:
          type: number
          format: double
        description: Running cost a month
      - in: path
        name: name
        schema:
          type: string
          enum:
          - accuracy
          - actions
          - learning
          - overview
          - reviewers
          - roi
          - thresholds
        required: true
      - in: query
        name: reviewer
        schema:
          type: string
        description: A user name.
      - in: query
        name: running_cost
        schema:
          type: number
          format: double
        description: Running cost of the whole period
      - in: query
        name: seconds_per_review
        schema:
          type: number
          format: double
        description: Seconds a review
      - in: query
        name: setup_cost
        schema:
          type: number
          format: double
        description: Set-up cost
      - in: query
        name: source
        schema:
          type: string
        description: built-in, predictions or an extractor's name.
      - in: query
        name: threshold
        schema:
          type: number
          format: double
        description: 'For thresholds: that of the headline.'
      - in: query
        name: to
        schema:
          type: string
          format: date
        description: The last day, which is included.
      - in: query
        name: volume
        schema:
          type: integer
        description: 'For actions: the documents of next month.'
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reports/roi/:
    get:
      operationId: reports_roi_retrieve
      description: An assumption in the query stands in for the saved one, for this
        answer only.
      summary: Fetch the saving and the ROI
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
      - in: query
        name: convention
        schema:
          type: string
          enum:
          - decipher
          - standard
      - in: query
        name: currency
        schema:
          type: string
        description: Currency
      - in: query
        name: document_type
        schema:
          type: string
      - in: query
        name: error_cost
        schema:
          type: number
          format: double
        description: Cost of an error that escapes
      - in: query
        name: escaped_per_100
        schema:
          type: number
          format: double
        description: Errors that escape, per 100 documents
      - in: query
        name: evaluation
        schema:
          type: string
          enum:
          - position
          - text
          - value
      - in: query
        name: from
        schema:
          type: string
          format: date
        description: The first day of finishing.
      - in: query
        name: hourly_cost
        schema:
          type: number
          format: double
        description: Cost of an hour's work
      - in: query
        name: manual_seconds
        schema:
          type: number
          format: double
        description: Seconds to key a document by hand
      - in: query
        name: margin_percent
        schema:
          type: number
          format: double
        description: Margin on an assumed keying time, %
      - in: query
        name: model
        schema:
          type: integer
        description: The number of a model version.
      - in: query
        name: monthly_running_cost
        schema:
          type: number
          format: double
        description: Running cost a month
      - in: query
        name: reviewer
        schema:
          type: string
        description: A user name.
      - in: query
        name: running_cost
        schema:
          type: number
          format: double
        description: Running cost of the whole period
      - in: query
        name: seconds_per_review
        schema:
          type: number
          format: double
        description: Seconds a review
      - in: query
        name: setup_cost
        schema:
          type: number
          format: double
        description: Set-up cost
      - in: query
        name: source
        schema:
          type: string
        description: built-in, predictions or an extractor's name.
      - in: query
        name: to
        schema:
          type: string
          format: date
        description: The last day, which is included.
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Roi'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reports/summary/:
    get:
      operationId: reports_summary_retrieve
      summary: Fetch accuracy and efficiency, overall and by field
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
      - in: query
        name: convention
        schema:
          type: string
          enum:
          - decipher
          - standard
      - in: query
        name: document_type
        schema:
          type: string
      - in: query
        name: evaluation
        schema:
          type: string
          enum:
          - position
          - text
          - value
      - in: query
        name: from
        schema:
          type: string
          format: date
        description: The first day of finishing.
      - in: query
        name: model
        schema:
          type: integer
        description: The number of a model version.
      - in: query
        name: reviewer
        schema:
          type: string
        description: A user name.
      - in: query
        name: source
        schema:
          type: string
        description: built-in, predictions or an extractor's name.
      - in: query
        name: to
        schema:
          type: string
          format: date
        description: The last day, which is included.
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reports/summary.{extension}:
    get:
      operationId: reports_summary_download
      summary: 'Download the six CSV files: as a ZIP, singly, or as one workbook'
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
      - in: query
        name: convention
        schema:
          type: string
          enum:
          - decipher
          - standard
      - in: query
        name: document_type
        schema:
          type: string
      - in: query
        name: evaluation
        schema:
          type: string
          enum:
          - position
          - text
          - value
      - in: path
        name: extension
        schema:
          type: string
          enum:
          - csv
          - xlsx
          - zip
        required: true
      - in: query
        name: file
        schema:
          type: string
          enum:
          - gold-vs-extracted
          - group-gold-vs-extracted
          - label-gold-vs-extracted
          - per-field
          - per-group-field
          - per-label
        description: Which one, for csv.
      - in: query
        name: from
        schema:
          type: string
          format: date
        description: The first day of finishing.
      - in: query
        name: model
        schema:
          type: integer
        description: The number of a model version.
      - in: query
        name: reviewer
        schema:
          type: string
        description: A user name.
      - in: query
        name: source
        schema:
          type: string
        description: built-in, predictions or an extractor's name.
      - in: query
        name: to
        schema:
          type: string
          format: date
        description: The last day, which is included.
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            '*/*':
              schema:
                type: string
                format: binary
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/claim/:
    post:
      operationId: reviews_claim_create
      summary: Claim one document, or renew your claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewForm'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/edits/:
    post:
      operationId: reviews_edits_create
      summary: Save edits and active time
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EditsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DraftState'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/pass/:
    post:
      operationId: reviews_pass_create
      summary: Pass the document to a manager
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PassRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/reject/:
    post:
      operationId: reviews_reject_create
      summary: Reject the document
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RejectRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/release/:
    post:
      operationId: reviews_release_create
      summary: Give up your claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TurnRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/reopen/:
    post:
      operationId: reviews_reopen_create
      summary: Claim a delivered document, to change it
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewForm'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/skip/:
    post:
      operationId: reviews_skip_create
      summary: Leave the document to others
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TurnRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/split/:
    post:
      operationId: reviews_split_create
      summary: Split a file that holds several documents
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplitRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Parts'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/submit/:
    post:
      operationId: reviews_submit_create
      summary: Approve the document
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubmitRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Points'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/suggestions/:
    post:
      operationId: reviews_suggestions_create
      summary: Hand over edits that you made before you lost the claim
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SuggestionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/suggestions/{suggestion}/:
    delete:
      operationId: reviews_suggestions_destroy
      summary: Dismiss a suggestion
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: suggestion
        schema:
          type: integer
        required: true
      tags:
      - reviews
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/{id}/type/:
    post:
      operationId: reviews_type_create
      description: 204 if you may not see the new type, and so no longer hold the
        document.
      summary: Change the document's type
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TypeChangeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewForm'
          description: ''
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/next/:
    post:
      operationId: reviews_next_create
      summary: Claim the next document
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        description: Only this batch's documents.
      - in: query
        name: order
        schema:
          type: string
          default: ''
          maxLength: 64
        description: 'A date field, to take the earliest first within priority. Left
          out: oldest.'
      tags:
      - reviews
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/QueueRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReviewForm'
          description: ''
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/queue/:
    get:
      operationId: reviews_queue_retrieve
      summary: See what is waiting for you
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
        description: Only this batch's documents.
      - in: query
        name: order
        schema:
          type: string
          default: ''
          maxLength: 64
        description: 'A date field, to take the earliest first within priority. Left
          out: oldest.'
      tags:
      - reviews
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QueueState'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/reviews/skips/:
    delete:
      operationId: reviews_skips_destroy
      summary: Bring back the documents that you skipped
      tags:
      - reviews
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/touch-points/:
    get:
      operationId: touch_points_list
      summary: List committed edits, oldest first
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      - in: query
        name: document
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: reviewer
        schema:
          type: string
          minLength: 1
          maxLength: 150
        description: A name or an id.
      tags:
      - touch-points
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTouchPointList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/webhooks/:
    get:
      operationId: webhooks_list
      summary: List webhooks
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedWebhookList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    post:
      operationId: webhooks_create
      summary: Add a webhook
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WebhookRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/webhooks/{id}/:
    get:
      operationId: webhooks_retrieve
      summary: See a webhook
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    put:
      operationId: webhooks_update
      summary: Change a webhook
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WebhookRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    patch:
      operationId: webhooks_partial_update
      summary: Change part of a webhook
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedWebhookRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
          description: ''
        default:
          $ref: '#/components/responses/Error'
    delete:
      operationId: webhooks_destroy
      summary: Delete a webhook and its log
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        default:
          $ref: '#/components/responses/Error'
  /api/v1/webhooks/{id}/messages/:
    get:
      operationId: webhooks_messages_list
      summary: List a webhook's messages, newest first
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Number of results to return per page.
        schema:
          type: integer
      - in: query
        name: status
        schema:
          type: string
          enum:
          - delivered
          - failed
          - refused
          - waiting
          - withdrawn
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMessageList'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/webhooks/{id}/messages/{message}/resend/:
    post:
      operationId: webhooks_messages_resend
      summary: Send a message again
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      - in: path
        name: message
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resent'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/webhooks/{id}/resend/:
    post:
      operationId: webhooks_resend_create
      summary: Send every failed message again
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resent'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/webhooks/{id}/secret/:
    post:
      operationId: webhooks_secret_create
      summary: Replace a webhook's secret
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Webhook'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /api/v1/webhooks/{id}/test/:
    post:
      operationId: webhooks_test_create
      summary: Send a test message
      parameters:
      - in: path
        name: id
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resent'
          description: ''
        default:
          $ref: '#/components/responses/Error'
  /metrics:
    get:
      operationId: metrics_retrieve
      summary: Prometheus metrics
      tags:
      - metrics
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/plain:
              schema:
                type: string
          description: ''
        default:
          $ref: '#/components/responses/Error'
components:
  schemas:
    Attempt:
      type: object
      properties:
        at:
          type: string
          format: date-time
        status_code:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          nullable: true
        problem:
          type: string
          maxLength: 300
        answer:
          type: string
          nullable: true
          description: Of a 4xx.
      required:
      - answer
    AutoApprovalEnum:
      enum:
      - 'off'
      - target
      - fixed
      type: string
      description: |-
        * `off` - Off
        * `target` - By target
        * `fixed` - By fixed thresholds
    Batch:
      type: object
      properties:
        id:
          type: integer
        ready:
          type: boolean
          description: The machine has nothing left to do for it.
        counts:
          type: object
          additionalProperties:
            type: integer
          description: Documents by state.
        name:
          type: string
        mode:
          $ref: '#/components/schemas/ModeEnum'
        document_type:
          type: string
          nullable: true
        purpose:
          $ref: '#/components/schemas/PurposeEnum'
        test_set:
          type: boolean
        created_at:
          type: string
          format: date-time
        problems:
          type: array
          items:
            $ref: '#/components/schemas/Problem'
          readOnly: true
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Problem'
          description: What was passed over in gold and predictions.
      required:
      - counts
      - created_at
      - document_type
      - id
      - mode
      - name
      - notes
      - problems
      - purpose
      - ready
      - test_set
    BatchSummary:
      type: object
      properties:
        id:
          type: integer
        ready:
          type: boolean
          description: The machine has nothing left to do for it.
        counts:
          type: object
          additionalProperties:
            type: integer
          description: Documents by state.
        name:
          type: string
        mode:
          $ref: '#/components/schemas/ModeEnum'
        document_type:
          type: string
          nullable: true
        purpose:
          $ref: '#/components/schemas/PurposeEnum'
        test_set:
          type: boolean
        created_at:
          type: string
          format: date-time
      required:
      - counts
      - created_at
      - document_type
      - id
      - mode
      - name
      - purpose
      - ready
      - test_set
    BookedDocument:
      type: object
      properties:
        document:
          type: integer
        file:
          type: string
        revision:
          type: integer
        status:
          type: string
          readOnly: true
        reference:
          type: string
          nullable: true
        message:
          type: string
          nullable: true
        arrived_at:
          type: string
          format: date-time
        answered_at:
          type: string
          format: date-time
          nullable: true
      required:
      - answered_at
      - arrived_at
      - document
      - file
      - message
      - reference
      - revision
      - status
    BookingRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        status:
          $ref: '#/components/schemas/BookingStatusEnum'
        revision:
          type: integer
          minimum: 1
          description: The one that you got. Any other gets 409.
        reference:
          type: string
          default: ''
          description: Your system's own.
          maxLength: 255
        message:
          type: string
          default: ''
          description: Why it was refused.
          maxLength: 2000
      required:
      - status
    BookingStatusEnum:
      enum:
      - booked
      - refused
      type: string
      description: |-
        * `booked` - Booked
        * `refused` - Refused
    BulkMoveRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        move:
          $ref: '#/components/schemas/MoveEnum'
        documents:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 200
          minItems: 1
        reason:
          type: string
          default: ''
          maxLength: 2000
      required:
      - documents
      - move
    Column:
      type: object
      properties:
        name:
          type: string
        type:
          $ref: '#/components/schemas/TypeEnum'
        label:
          type: string
        required:
          type: boolean
        weight:
          type: number
          format: double
        hints:
          type: array
          items:
            type: string
          description: Words printed beside the value.
        choices:
          type: array
          items:
            type: string
        compare:
          $ref: '#/components/schemas/CompareEnum'
        description:
          type: string
        role:
          allOf:
          - $ref: '#/components/schemas/RoleEnum'
          description: |-
            Left out, it is guessed.

            * `none` - none
            * `supplier` - supplier
            * `supplier_tax_id` - supplier_tax_id
            * `supplier_id` - supplier_id
            * `buyer` - buyer
            * `document_kind` - document_kind
            * `document_number` - document_number
            * `issue_date` - issue_date
            * `due_date` - due_date
            * `order_number` - order_number
            * `bank_account` - bank_account
            * `payment_reference` - payment_reference
            * `currency` - currency
            * `subtotal` - subtotal
            * `tax` - tax
            * `total` - total
            * `amount_due` - amount_due
            * `line_items` - line_items
            * `tax_lines` - tax_lines
            * `item_code` - item_code
            * `description` - description
            * `quantity` - quantity
            * `unit_price` - unit_price
            * `line_amount` - line_amount
            * `tax_rate` - tax_rate
            * `tax_base` - tax_base
            * `tax_amount` - tax_amount
        list:
          type: string
          description: The list that gives its value.
        match_on:
          type: array
          items:
            type: string
          description: The fields by which the list's entry is found.
        formula:
          type: string
          description: Computes it, as in a rule.
        formerly:
          type: array
          items:
            type: string
          description: Its earlier names, whose stored values it takes.
      required:
      - name
      - type
    ColumnRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
        type:
          $ref: '#/components/schemas/TypeEnum'
        label:
          type: string
          minLength: 1
        required:
          type: boolean
        weight:
          type: number
          format: double
        hints:
          type: array
          items:
            type: string
            minLength: 1
          description: Words printed beside the value.
        choices:
          type: array
          items:
            type: string
            minLength: 1
        compare:
          $ref: '#/components/schemas/CompareEnum'
        description:
          type: string
          minLength: 1
        role:
          allOf:
          - $ref: '#/components/schemas/RoleEnum'
          description: |-
            Left out, it is guessed.

            * `none` - none
            * `supplier` - supplier
            * `supplier_tax_id` - supplier_tax_id
            * `supplier_id` - supplier_id
            * `buyer` - buyer
            * `document_kind` - document_kind
            * `document_number` - document_number
            * `issue_date` - issue_date
            * `due_date` - due_date
            * `order_number` - order_number
            * `bank_account` - bank_account
            * `payment_reference` - payment_reference
            * `currency` - currency
            * `subtotal` - subtotal
            * `tax` - tax
            * `total` - total
            * `amount_due` - amount_due
            * `line_items` - line_items
            * `tax_lines` - tax_lines
            * `item_code` - item_code
            * `description` - description
            * `quantity` - quantity
            * `unit_price` - unit_price
            * `line_amount` - line_amount
            * `tax_rate` - tax_rate
            * `tax_base` - tax_base
            * `tax_amount` - tax_amount
        list:
          type: string
          minLength: 1
          description: The list that gives its value.
        match_on:
          type: array
          items:
            type: string
            minLength: 1
          description: The fields by which the list's entry is found.
        formula:
          type: string
          minLength: 1
          description: Computes it, as in a rule.
        formerly:
          type: array
          items:
            type: string
            minLength: 1
          description: Its earlier names, whose stored values it takes.
      required:
      - name
      - type
    CompareEnum:
      enum:
      - value
      - exact
      - loose
      type: string
      description: |-
        * `value` - value
        * `exact` - exact
        * `loose` - loose
    Comparison:
      type: object
      properties:
        version:
          type: integer
        rival:
          type: integer
        ready:
          type: boolean
        problem:
          type: string
        result:
          nullable: true
        created_at:
          type: string
          format: date-time
      required:
      - ready
      - rival
      - version
    Concern:
      type: object
      properties:
        kind:
          type: string
          description: 'A notice''s, or: invalid, required, rule, sums, no_total,
            unsure_type, duplicate, rejected_before, new_account, changed_iban, unlisted,
            unlisted_account, second_approval, sent_back, refused, booked.'
        needs_reason:
          type: boolean
          description: Approving takes a `reason`.
        blocks:
          type: boolean
          description: It cannot be approved.
        message:
          type: string
        cells:
          type: array
          items: {}
          description: Each is a table, a row's position and a column.
        document:
          type: integer
          nullable: true
          description: The earlier document.
        fields:
          type: array
          items:
            type: string
        label:
          type: string
      required:
      - blocks
      - cells
      - document
      - fields
      - kind
      - label
      - message
      - needs_reason
    Copy:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        file:
          type: string
        batch:
          type: integer
        state:
          $ref: '#/components/schemas/StateEnum'
      required:
      - batch
      - file
      - id
    Decision:
      type: object
      properties:
        passed:
          type: boolean
        reasons:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: '`kind`, `message`.'
      required:
      - passed
      - reasons
    DismissalRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        problems:
          type: array
          items:
            type: string
            minLength: 1
            pattern: ^([dr][0-9]{1,18}|notes)$
          description: The `id` of each problem, or `notes` for all the batch's notes.
          maxItems: 20000
      required:
      - problems
    Dispute:
      type: object
      properties:
        key:
          type: string
        title:
          type: string
        delivered:
          type: string
          nullable: true
        audit:
          type: string
          nullable: true
      required:
      - audit
      - delivered
      - key
      - title
    DisputedAudit:
      type: object
      properties:
        id:
          type: integer
        file:
          type: string
        auditor:
          type: string
        disputes:
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
          readOnly: true
      required:
      - auditor
      - disputes
      - file
      - id
    Document:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        file:
          type: string
        reference:
          type: string
          maxLength: 255
        batch:
          type: integer
        type:
          type: string
          nullable: true
        state:
          type: string
        problem:
          type: string
        page_count:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        sender:
          type: string
        subject:
          type: string
        duplicate_of:
          type: integer
          nullable: true
        split_from:
          type: integer
          nullable: true
        reviewer:
          type: string
          nullable: true
        review_seconds:
          type: number
          format: double
          nullable: true
        created_at:
          type: string
          format: date-time
        finished_at:
          type: string
          format: date-time
          nullable: true
        passed:
          type: boolean
          description: It waits for a manager.
        summary:
          allOf:
          - $ref: '#/components/schemas/KeyValues'
          nullable: true
          readOnly: true
          description: Null while you could audit it blind.
        held_by:
          type: string
          nullable: true
          readOnly: true
          description: Who has claimed it for review.
        decision:
          allOf:
          - $ref: '#/components/schemas/Decision'
          nullable: true
          description: Auto-approval's, where it was on.
        values:
          type: object
          additionalProperties: {}
          readOnly: true
          description: 'The record at each stage: `machine`, `final`, and for managers
            `truth`.'
        revisions:
          type: array
          items:
            type: object
            additionalProperties: {}
          readOnly: true
          description: Every final revision, oldest first.
      required:
      - batch
      - decision
      - file
      - held_by
      - id
      - passed
      - reviewer
      - revisions
      - state
      - summary
      - type
      - values
    DocumentSummary:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        file:
          type: string
        reference:
          type: string
          maxLength: 255
        batch:
          type: integer
        type:
          type: string
          nullable: true
        state:
          type: string
        problem:
          type: string
        page_count:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        sender:
          type: string
        subject:
          type: string
        duplicate_of:
          type: integer
          nullable: true
        split_from:
          type: integer
          nullable: true
        reviewer:
          type: string
          nullable: true
        review_seconds:
          type: number
          format: double
          nullable: true
        created_at:
          type: string
          format: date-time
        finished_at:
          type: string
          format: date-time
          nullable: true
        passed:
          type: boolean
          description: It waits for a manager.
        summary:
          allOf:
          - $ref: '#/components/schemas/KeyValues'
          nullable: true
          readOnly: true
          description: Null while you could audit it blind.
      required:
      - batch
      - file
      - id
      - passed
      - reviewer
      - state
      - summary
      - type
    DocumentType:
      type: object
      description: A document type. A JSON Schema is accepted in its place.
      properties:
        name:
          type: string
        label:
          type: string
        locale:
          type: string
        hints:
          type: array
          items:
            type: string
          description: Words that tell this type from others.
        fields:
          type: array
          items:
            $ref: '#/components/schemas/TypeField'
        rules:
          type: array
          items:
            type: string
        description:
          type: string
        version:
          type: integer
          description: Send back the one that you read, to keep others' later changes.
      required:
      - name
    DocumentTypeRequest:
      type: object
      description: A document type. A JSON Schema is accepted in its place.
      properties:
        name:
          type: string
          minLength: 1
        label:
          type: string
          minLength: 1
        locale:
          type: string
          minLength: 1
        hints:
          type: array
          items:
            type: string
            minLength: 1
          description: Words that tell this type from others.
        fields:
          type: array
          items:
            $ref: '#/components/schemas/TypeFieldRequest'
        rules:
          type: array
          items:
            type: string
            minLength: 1
        description:
          type: string
          minLength: 1
        version:
          type: integer
          description: Send back the one that you read, to keep others' later changes.
      required:
      - name
    DraftForm:
      type: object
      properties:
        id:
          type: integer
        version:
          type: integer
        shape:
          type: integer
          description: Changes when the type's fields are edited.
        table_confidence:
          type: object
          additionalProperties:
            type: number
            format: double
        concerns:
          type: array
          items:
            $ref: '#/components/schemas/Concern'
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time so far.
        lease_seconds:
          type: integer
          description: How long the claim lasts with no request.
        document:
          type: integer
        file:
          type: string
        type:
          type: string
          nullable: true
        schema:
          type: object
          additionalProperties: {}
          description: The type's title, locale and fields.
        pages:
          type: array
          items: {}
          description: Each page's width and height.
        first_image:
          type: string
        sender:
          type: string
        subject:
          type: string
        fields:
          type: object
          additionalProperties: {}
          description: As in a record.
      required:
      - concerns
      - document
      - fields
      - file
      - first_image
      - id
      - lease_seconds
      - pages
      - schema
      - seconds
      - sender
      - shape
      - subject
      - table_confidence
      - type
      - version
    DraftState:
      type: object
      properties:
        id:
          type: integer
        version:
          type: integer
        shape:
          type: integer
          description: Changes when the type's fields are edited.
        table_confidence:
          type: object
          additionalProperties:
            type: number
            format: double
        concerns:
          type: array
          items:
            $ref: '#/components/schemas/Concern'
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time so far.
        lease_seconds:
          type: integer
          description: How long the claim lasts with no request.
        fields:
          type: object
          additionalProperties: {}
          description: As in a record.
      required:
      - concerns
      - fields
      - id
      - lease_seconds
      - seconds
      - shape
      - table_confidence
      - version
    EditRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        field:
          type: string
          minLength: 1
          description: '`total`, `items.amount` or `items`.'
          maxLength: 129
        operation:
          allOf:
          - $ref: '#/components/schemas/OperationEnum'
          default: set
        row:
          type: string
          minLength: 1
          description: The row's `_id`.
          maxLength: 64
        position:
          type: integer
          maximum: 1000000
          minimum: 0
        value:
          type: string
          nullable: true
          description: Null empties the field.
          maxLength: 100000
        typed:
          type: boolean
          default: false
          description: The type's locale settles doubts.
        text:
          type: string
          nullable: true
          description: As printed on the page.
          maxLength: 100000
        page:
          type: integer
          maximum: 1000000
          minimum: 0
          nullable: true
        box:
          type: array
          items:
            type: number
            format: double
          nullable: true
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time in this field.
      required:
      - field
    EditsRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        version:
          type: integer
          description: As last given. A stale one gets 409.
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time since your last request about this document.
        request:
          type: string
          minLength: 1
          default: ''
          description: Your name for this request. Repeated with it, the request changes
            nothing.
          maxLength: 40
        edits:
          type: array
          items:
            $ref: '#/components/schemas/EditRequest'
          maxItems: 2000
        brief:
          type: boolean
          default: false
          description: Answer with only those rows that these edits name.
      required:
      - version
    ExampleRowsRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        type:
          type: string
          minLength: 1
          maxLength: 64
        table:
          type: string
          minLength: 1
          maxLength: 64
        rows:
          type: array
          items:
            type: object
            additionalProperties: {}
          maxItems: 50
      required:
      - rows
      - table
      - type
    Export:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        document_type:
          type: string
        documents:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        replaced:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        withdrawn:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        created_at:
          type: string
          format: date-time
      required:
      - document_type
      - id
    ExportLayout:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 64
        spec:
          type: object
          additionalProperties: {}
        version:
          type: integer
          description: Send it back, and a change made meanwhile gets 409.
      required:
      - id
      - name
      - spec
    ExportLayoutRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 64
        spec:
          type: object
          additionalProperties: {}
        version:
          type: integer
          description: Send it back, and a change made meanwhile gets 409.
      required:
      - name
      - spec
    Feed:
      type: object
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/FeedEntry'
        cursor:
          type: integer
          description: Send this with the next request.
        more:
          type: boolean
          description: Ask again at once.
      required:
      - cursor
      - more
      - results
    FeedEntry:
      type: object
      properties:
        cursor:
          type: integer
        type:
          type: string
          description: document.approved, document.repaired, document.rejected
        timestamp:
          type: string
          format: date-time
        data:
          type: object
          additionalProperties: {}
          description: A record.
      required:
      - cursor
      - data
      - timestamp
      - type
    FilesRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        files:
          type: array
          items:
            type: string
            format: binary
          description: Documents, ZIP files of them, or emails.
        reference:
          type: array
          items:
            type: string
            maxLength: 255
          description: 'Your own reference: one for all the files, or one for each
            in their order.'
        path:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Each file's name with its folders, in their order. A file's
            own name has none.
      required:
      - files
    GoldRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        gold:
          type: string
          format: binary
          description: The documents' true values.
      required:
      - gold
    HeldOut:
      type: object
      description: A test file, with the confirmed record and the one that the version
        gave.
      properties:
        document:
          type: integer
        file:
          type: string
        mistakes:
          type: integer
          readOnly: true
        figures:
          type: object
          properties:
            tp:
              type: integer
            fp:
              type: integer
            fn:
              type: integer
            tn:
              type: integer
            precision:
              type: number
              format: double
              nullable: true
            recall:
              type: number
              format: double
              nullable: true
            f1:
              type: number
              format: double
              nullable: true
            accuracy:
              type: number
              format: double
              nullable: true
            support:
              type: integer
            outcomes:
              type: object
              additionalProperties:
                type: integer
          required:
          - accuracy
          - f1
          - fn
          - fp
          - outcomes
          - precision
          - recall
          - support
          - tn
          - tp
          nullable: true
          readOnly: true
        actual:
          type: object
          additionalProperties: {}
          readOnly: true
        predicted:
          type: object
          additionalProperties: {}
          readOnly: true
      required:
      - actual
      - document
      - figures
      - file
      - mistakes
      - predicted
    HistoryEntry:
      type: object
      properties:
        at:
          type: string
          format: date-time
        person:
          type: string
          nullable: true
        action:
          type: string
        title:
          type: string
        note:
          type: string
        field:
          type: string
        row:
          type: string
        old:
          type: string
          nullable: true
        new:
          type: string
          nullable: true
      required:
      - action
      - at
      - field
      - new
      - note
      - old
      - person
      - row
      - title
    Hits:
      type: object
      properties:
        hits:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: '`page` and `box`.'
        more:
          type: boolean
      required:
      - hits
      - more
    KeyValues:
      type: object
      properties:
        supplier:
          type: string
        number:
          type: string
          nullable: true
        date:
          type: string
          format: date
          nullable: true
        total:
          type: string
        currency:
          type: string
      required:
      - currency
      - date
      - number
      - supplier
      - total
    Keyed:
      type: object
      properties:
        disputed:
          type: boolean
      required:
      - disputed
    KindEnum:
      enum:
      - add
      - update
      - delete
      type: string
      description: |-
        * `add` - Add
        * `update` - Update
        * `delete` - Delete
    LanguageModelUse:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        when:
          $ref: '#/components/schemas/WhenEnum'
        language_model:
          type: string
          nullable: true
      required:
      - when
    LanguageModelUseRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        when:
          $ref: '#/components/schemas/WhenEnum'
        language_model:
          type: string
          minLength: 1
          nullable: true
      required:
      - when
    LayoutPreviewRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        spec:
          type: object
          additionalProperties: {}
      required:
      - spec
    LayoutText:
      type: object
      properties:
        text:
          type: string
        problem:
          type: string
      required:
      - problem
      - text
    ListChanges:
      type: object
      properties:
        added:
          type: integer
        changed:
          type: integer
        retired:
          type: integer
        unchanged:
          type: integer
      required:
      - added
      - changed
      - retired
      - unchanged
    ListEntry:
      type: object
      properties:
        key:
          type: string
          maxLength: 200
        label:
          type: string
          readOnly: true
        cells: {}
      required:
      - cells
      - key
      - label
    ListImportRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        name_column:
          type: string
          description: 'The column of the name, or empty for none. Left out: as before,
            or by heading.'
        tax_id_column:
          type: string
          description: 'The column of the tax ID, or empty for none. Left out: as
            before, or by heading.'
        account_column:
          type: string
          description: 'The column of the bank account, or empty for none. Left out:
            as before, or by heading.'
        file:
          type: string
          format: binary
          description: CSV or Excel, with a row of headings.
        key:
          type: string
          minLength: 1
          default: ''
          description: The key's columns, separated by commas.
        keep_missing:
          type: boolean
          default: false
          description: Retire nothing.
        dry_run:
          type: boolean
          default: false
          description: Only say what it would do.
      required:
      - file
    ListUpdateRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        name_column:
          type: string
          description: 'The column of the name, or empty for none. Left out: as before,
            or by heading.'
        tax_id_column:
          type: string
          description: 'The column of the tax ID, or empty for none. Left out: as
            before, or by heading.'
        account_column:
          type: string
          description: 'The column of the bank account, or empty for none. Left out:
            as before, or by heading.'
        entries:
          type: array
          items:
            type: object
            additionalProperties:
              type: string
              nullable: true
          description: Cells by column. A column that is left out keeps its text.
          maxItems: 10000
        retire:
          type: array
          items:
            type: string
            minLength: 1
          description: Keys.
          maxItems: 10000
        key:
          type: string
          minLength: 1
          default: ''
          description: 'For a new list: as for an import.'
    Message:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        message_id:
          type: string
          maxLength: 32
        event:
          type: string
          default: webhook.test
        document:
          type: integer
          nullable: true
        status:
          $ref: '#/components/schemas/MessageStatusEnum'
        next_try_at:
          type: string
          format: date-time
          nullable: true
        attempts:
          type: array
          items:
            $ref: '#/components/schemas/Attempt'
      required:
      - attempts
      - document
      - id
    MessageStatusEnum:
      enum:
      - waiting
      - delivered
      - failed
      - refused
      - withdrawn
      type: string
      description: |-
        * `waiting` - Waiting
        * `delivered` - Delivered
        * `failed` - Failed
        * `refused` - Refused
        * `withdrawn` - Withdrawn
    ModeEnum:
      enum:
      - review
      - machine_only
      - teach
      type: string
      description: |-
        * `review` - Review
        * `machine_only` - Machine only
        * `teach` - Teach
    Model:
      type: object
      description: A type's extractor, which has the type's name, or the classifier,
        named `_classifier`.
      properties:
        name:
          type: string
        title:
          type: string
        published:
          type: integer
          nullable: true
          description: The version in use.
        training:
          type: integer
          nullable: true
        confirmed:
          type: integer
          description: Documents that it can learn from.
        until_training:
          type: integer
          nullable: true
          description: Reviews that the next automatic training waits for.
        auto_train:
          type: boolean
        auto_publish:
          type: boolean
        threshold:
          type: number
          format: double
          nullable: true
      required:
      - auto_publish
      - auto_train
      - confirmed
      - name
      - published
      - threshold
      - title
      - training
      - until_training
    ModelStatusEnum:
      enum:
      - draft
      - training
      - complete
      - failed
      - published
      type: string
      description: |-
        * `draft` - Draft
        * `training` - Training in progress
        * `complete` - Training complete
        * `failed` - Training failed
        * `published` - Published
    MoveEnum:
      enum:
      - send-back
      - return
      - unpass
      - discard
      - reject
      - withdraw
      type: string
      description: |-
        * `send-back` - send-back
        * `return` - return
        * `unpass` - unpass
        * `discard` - discard
        * `reject` - reject
        * `withdraw` - withdraw
    MoveRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        reason:
          type: string
          default: ''
          description: Required to reject, withdraw or send back.
          maxLength: 2000
        request:
          type: string
          minLength: 1
          default: ''
          description: As `approvals/` gave it. If the values have changed since,
            this gets 409.
          maxLength: 40
    MovesMade:
      type: object
      properties:
        done:
          type: array
          items:
            type: integer
        refused:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: '`document` and `detail`.'
      required:
      - done
      - refused
    NewBatchRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        files:
          type: array
          items:
            type: string
            format: binary
          description: Documents, ZIP files of them, or emails.
        reference:
          type: array
          items:
            type: string
            maxLength: 255
          description: 'Your own reference: one for all the files, or one for each
            in their order.'
        path:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Each file's name with its folders, in their order. A file's
            own name has none.
        document_type:
          type: string
          minLength: 1
          description: 'Left out: classify each document.'
        mode:
          allOf:
          - $ref: '#/components/schemas/ModeEnum'
          default: review
          description: |-
            review: extract, then wait for a person. machine_only: extract and finish. teach: learn from the gold, which is required.

            * `review` - Review
            * `machine_only` - Machine only
            * `teach` - Teach
        split:
          type: boolean
          default: true
          description: 'False: each file is one document, and is never cut.'
        gold:
          type: string
          format: binary
          description: The documents' true values. Only managers give it.
        predictions:
          type: string
          format: binary
          description: Another extractor's values.
        mapping:
          type: string
          format: binary
          description: Maps that extractor's fields to yours.
        extractor:
          type: string
          minLength: 1
          default: ''
          description: An installed extractor to ask instead.
        name:
          type: string
          minLength: 1
          default: ''
          description: What people see the batch as.
          maxLength: 200
        priority:
          type: integer
          maximum: 100
          minimum: -100
          default: 0
          description: Higher is reviewed first.
      required:
      - files
    OperationEnum:
      enum:
      - set
      - add_row
      - delete_row
      type: string
      description: |-
        * `set` - set
        * `add_row` - add_row
        * `delete_row` - delete_row
    PageWords:
      type: object
      properties:
        number:
          type: integer
        width:
          type: number
          format: double
        height:
          type: number
          format: double
        words:
          type: array
          items:
            $ref: '#/components/schemas/Word'
      required:
      - height
      - number
      - width
      - words
    PaginatedBatchSummaryList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/BatchSummary'
    PaginatedBookedDocumentList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/BookedDocument'
    PaginatedCopyList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Copy'
    PaginatedDisputedAuditList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/DisputedAudit'
    PaginatedDocumentSummaryList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/DocumentSummary'
    PaginatedDocumentTypeList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/DocumentType'
    PaginatedExportLayoutList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/ExportLayout'
    PaginatedExportList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Export'
    PaginatedHeldOutList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/HeldOut'
    PaginatedListEntryList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/ListEntry'
    PaginatedMessageList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Message'
    PaginatedModelList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Model'
    PaginatedReferenceListList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/ReferenceList'
    PaginatedSecondApprovalList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/SecondApproval'
    PaginatedTouchPointList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/TouchPoint'
    PaginatedVersionSummaryList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/VersionSummary'
    PaginatedWebhookList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Webhook'
    Parts:
      type: object
      properties:
        parts:
          type: array
          items:
            type: integer
      required:
      - parts
    PassRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        version:
          type: integer
          description: As last given. A stale one gets 409.
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time since your last request about this document.
        request:
          type: string
          minLength: 1
          default: ''
          description: Your name for this request. Repeated with it, the request changes
            nothing.
          maxLength: 40
        comment:
          type: string
          minLength: 1
          maxLength: 2000
      required:
      - comment
      - version
    PatchedPolicyRequest:
      type: object
      properties:
        auto_train:
          type: boolean
        auto_publish:
          type: boolean
        threshold:
          type: number
          format: double
          maximum: 1
          minimum: 0
          nullable: true
          description: 'The classifier''s: a less certain type goes to a person. Null
            is the default.'
    PatchedTypePolicyRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        audit_rate:
          type: number
          format: double
          maximum: 1
          minimum: 0
          description: The share of finished documents to audit.
        auto_approval:
          $ref: '#/components/schemas/AutoApprovalEnum'
        target:
          type: number
          format: double
          maximum: 0.9999
          minimum: 0.5
          description: The share of values that must be right.
        target_fields:
          type: array
          items:
            type: string
            minLength: 1
          description: 'What it is about. Empty: all.'
        whole_documents:
          type: boolean
          description: The target is the share of documents without an error.
        thresholds:
          type: object
          additionalProperties:
            type: number
            format: double
            maximum: 1
            minimum: 0
          description: 'For `fixed`: by field, or `*` for any other.'
        amount_ceiling:
          type: string
          format: decimal
          pattern: ^-?\d{0,13}(?:\.\d{0,2})?$
          nullable: true
        trust_e_invoices:
          type: boolean
          description: Pass e-invoices from senders whose account is confirmed.
        second_approval:
          type: string
          description: A condition, such as `total > 10000`.
        second_approval_for_new_accounts:
          type: boolean
    PatchedWebhookRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        url:
          type: string
          minLength: 1
          title: Address
          maxLength: 2000
        document_types:
          type: array
          items:
            type: string
            minLength: 1
          description: 'Empty: every type.'
        layout:
          type: string
          minLength: 1
          nullable: true
          description: Send rows in this export layout.
        allow_private:
          type: boolean
        is_active:
          type: boolean
    Points:
      type: object
      properties:
        spp:
          type: integer
        htp:
          type: integer
        state:
          type: string
          description: '`second_approval`, if a manager must still approve.'
        next:
          allOf:
          - $ref: '#/components/schemas/ReviewForm'
          description: If it was asked for, and there is one.
      required:
      - htp
      - spp
    Problem:
      type: object
      properties:
        id:
          type: string
        file:
          type: string
        reason:
          type: string
        document:
          type: integer
        can_retry:
          type: boolean
      required:
      - file
      - reason
    ProposedRows:
      type: object
      properties:
        rows:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: As in a record.
      required:
      - rows
    PurposeEnum:
      enum:
      - live
      - test_set
      - teaching
      - machine_only
      type: string
      description: |-
        * `live` - Live work
        * `test_set` - Test set
        * `teaching` - Teaching
        * `machine_only` - Machine only
    QueueRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        batch:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
          nullable: true
          description: Only this batch's documents.
        order:
          type: string
          default: ''
          description: 'A date field, to take the earliest first within priority.
            Left out: oldest.'
          maxLength: 64
    QueueState:
      type: object
      properties:
        waiting:
          type: integer
          description: Documents that you hold or could claim.
        skipped:
          type: integer
        passed:
          type: integer
          description: 'For managers: passed to them.'
        upcoming:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: 'The next few: `document` and `first_image`.'
      required:
      - skipped
      - upcoming
      - waiting
    ReferenceList:
      type: object
      properties:
        name:
          type: string
          maxLength: 64
        columns: {}
        key_columns: {}
        party_columns: {}
        size:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        changed_at:
          type: string
          format: date-time
          nullable: true
      required:
      - name
    RegionRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        box:
          type: array
          items:
            type: number
            format: double
      required:
      - box
    RegionWords:
      type: object
      properties:
        words:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: '`text`, `box`, `line`.'
      required:
      - words
    RejectRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        version:
          type: integer
          description: As last given. A stale one gets 409.
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time since your last request about this document.
        request:
          type: string
          minLength: 1
          default: ''
          description: Your name for this request. Repeated with it, the request changes
            nothing.
          maxLength: 40
        reason:
          type: string
          minLength: 1
          maxLength: 2000
      required:
      - reason
      - version
    RerunRequest:
      type: object
      properties:
        version:
          type: integer
          minimum: 1
          description: 'Left out: the published versions.'
        model:
          type: string
          minLength: 1
          description: 'Left out: the batch''s type or, if it has none, the classifier.'
    Resent:
      type: object
      properties:
        messages:
          type: integer
      required:
      - messages
    ReviewForm:
      type: object
      properties:
        id:
          type: integer
        version:
          type: integer
        shape:
          type: integer
          description: Changes when the type's fields are edited.
        table_confidence:
          type: object
          additionalProperties:
            type: number
            format: double
        concerns:
          type: array
          items:
            $ref: '#/components/schemas/Concern'
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time so far.
        lease_seconds:
          type: integer
          description: How long the claim lasts with no request.
        document:
          type: integer
        file:
          type: string
        type:
          type: string
          nullable: true
        schema:
          type: object
          additionalProperties: {}
          description: The type's title, locale and fields.
        pages:
          type: array
          items: {}
          description: Each page's width and height.
        first_image:
          type: string
        sender:
          type: string
        subject:
          type: string
        batch:
          type: integer
        reopened:
          type: boolean
        stopped:
          type: array
          items:
            type: string
          description: Why auto-approval left it to a person.
        comment:
          type: object
          additionalProperties: {}
          description: From the person who passed it on.
        suggestions:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: 'Late edits of others: `id`, `by`, `at`, `edits`.'
        matches:
          type: object
          additionalProperties: {}
          description: 'By field: its list entry''s `label`, and `why`.'
        cuts:
          type: array
          items: {}
          description: Pages on which another document may begin.
        enclosures:
          type: array
          items: {}
          description: 'Files that came with it: `id` and `name`.'
        split_from:
          type: integer
          nullable: true
        fields:
          type: object
          additionalProperties: {}
          description: As in a record.
      required:
      - batch
      - concerns
      - cuts
      - document
      - enclosures
      - fields
      - file
      - first_image
      - id
      - lease_seconds
      - matches
      - pages
      - reopened
      - schema
      - seconds
      - sender
      - shape
      - split_from
      - stopped
      - subject
      - suggestions
      - table_confidence
      - type
      - version
    Roi:
      type: object
      properties:
        documents:
          type: integer
        basis:
          type: object
          additionalProperties: {}
          description: Whether each input was measured or assumed.
        range:
          type: object
          additionalProperties: {}
          nullable: true
        manual_seconds:
          type: number
          format: double
          nullable: true
        review_seconds:
          type: number
          format: double
          nullable: true
        audit_seconds:
          type: number
          format: double
          nullable: true
        cost:
          type: number
          format: double
          nullable: true
        saving:
          type: number
          format: double
          nullable: true
        roi:
          type: number
          format: double
          nullable: true
        payback_days:
          type: number
          format: double
          nullable: true
        verification_ratio:
          type: number
          format: double
          nullable: true
      required:
      - audit_seconds
      - basis
      - cost
      - documents
      - manual_seconds
      - payback_days
      - range
      - review_seconds
      - roi
      - saving
      - verification_ratio
    RoleEnum:
      enum:
      - none
      - supplier
      - supplier_tax_id
      - supplier_id
      - buyer
      - document_kind
      - document_number
      - issue_date
      - due_date
      - order_number
      - bank_account
      - payment_reference
      - currency
      - subtotal
      - tax
      - total
      - amount_due
      - line_items
      - tax_lines
      - item_code
      - description
      - quantity
      - unit_price
      - line_amount
      - tax_rate
      - tax_base
      - tax_amount
      type: string
      description: |-
        * `none` - none
        * `supplier` - supplier
        * `supplier_tax_id` - supplier_tax_id
        * `supplier_id` - supplier_id
        * `buyer` - buyer
        * `document_kind` - document_kind
        * `document_number` - document_number
        * `issue_date` - issue_date
        * `due_date` - due_date
        * `order_number` - order_number
        * `bank_account` - bank_account
        * `payment_reference` - payment_reference
        * `currency` - currency
        * `subtotal` - subtotal
        * `tax` - tax
        * `total` - total
        * `amount_due` - amount_due
        * `line_items` - line_items
        * `tax_lines` - tax_lines
        * `item_code` - item_code
        * `description` - description
        * `quantity` - quantity
        * `unit_price` - unit_price
        * `line_amount` - line_amount
        * `tax_rate` - tax_rate
        * `tax_base` - tax_base
        * `tax_amount` - tax_amount
    RulingsRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        rulings:
          type: object
          additionalProperties: {}
          description: 'By each key: "delivered", "audit", or {"value": ...} if both
            are wrong.'
        reason:
          type: string
          default: ''
          description: Why a repair is delivered in spite of the concerns that need
            a reason.
          maxLength: 2000
      required:
      - rulings
    SecondApproval:
      type: object
      properties:
        id:
          type: integer
        file:
          type: string
        type:
          type: string
        because:
          type: string
        requested_by:
          type: string
        requested_at:
          type: string
          format: date-time
        request:
          type: string
          description: Send it with the move, to approve just these values.
        fields:
          type: object
          additionalProperties: {}
          description: As in a record.
      required:
      - because
      - fields
      - file
      - id
      - request
      - requested_at
      - requested_by
      - type
    Settled:
      type: object
      properties:
        repaired:
          type: boolean
      required:
      - repaired
    SplitRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        version:
          type: integer
          description: As last given. A stale one gets 409.
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time since your last request about this document.
        request:
          type: string
          minLength: 1
          default: ''
          description: Your name for this request. Repeated with it, the request changes
            nothing.
          maxLength: 40
        pages:
          type: array
          items:
            type: integer
          description: The pages on which another document begins.
          maxItems: 10000
      required:
      - pages
      - version
    StateEnum:
      enum:
      - reading
      - splitting
      - classifying
      - extracting
      - routing
      - teaching
      - review
      - second_approval
      - approved
      - auto_approved
      - extracted
      - taught
      - rejected
      - failed
      - duplicate
      - split
      - joined
      type: string
      description: |-
        * `reading` - Reading
        * `splitting` - Splitting
        * `classifying` - Classifying
        * `extracting` - Extracting
        * `routing` - Routing
        * `teaching` - Teaching
        * `review` - To review
        * `second_approval` - Awaiting second approval
        * `approved` - Approved
        * `auto_approved` - Auto-approved
        * `extracted` - Extracted
        * `taught` - Taught
        * `rejected` - Rejected
        * `failed` - Failed
        * `duplicate` - Duplicate
        * `split` - Split
        * `joined` - Joined again
    SubmitRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        version:
          type: integer
          description: As last given. A stale one gets 409.
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time since your last request about this document.
        request:
          type: string
          minLength: 1
          default: ''
          description: Your name for this request. Repeated with it, the request changes
            nothing.
          maxLength: 40
        next:
          allOf:
          - $ref: '#/components/schemas/QueueRequest'
          description: Also claim the next document, in this queue.
        reason:
          type: string
          nullable: true
          default: ''
          description: Why it is approved in spite of the concerns that need a reason.
          maxLength: 2000
        fields:
          nullable: true
          description: As in a record. One left out keeps its value, and null empties
            it.
      required:
      - version
    SuggestionRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        edits:
          type: array
          items:
            $ref: '#/components/schemas/EditRequest'
          maxItems: 2000
          minItems: 1
        request:
          type: string
          minLength: 1
          default: ''
          description: Repeated with the same name, it adds nothing.
          maxLength: 40
      required:
      - edits
    Summary:
      type: object
      properties:
        convention:
          type: string
        machine:
          type: object
          additionalProperties: {}
          nullable: true
        machine_plus_human:
          type: object
          additionalProperties: {}
          nullable: true
        paired:
          type: object
          additionalProperties: {}
          nullable: true
        efficiency:
          type: object
          additionalProperties: {}
          nullable: true
        expected_efficiency:
          type: object
          additionalProperties: {}
          nullable: true
        estimate:
          type: object
          additionalProperties: {}
          nullable: true
        classification:
          type: object
          additionalProperties: {}
          nullable: true
        confidence:
          type: object
          additionalProperties: {}
          nullable: true
      required:
      - classification
      - confidence
      - convention
      - efficiency
      - estimate
      - expected_efficiency
      - machine
      - machine_plus_human
      - paired
    TouchPoint:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        document:
          type: integer
        file:
          type: string
        field:
          type: string
          maxLength: 129
        row:
          type: string
          maxLength: 64
        old:
          type: string
          nullable: true
        new:
          type: string
          nullable: true
        kind:
          $ref: '#/components/schemas/KindEnum'
        reviewer:
          type: string
        at:
          type: string
          format: date-time
        seconds:
          type: number
          format: double
          nullable: true
      required:
      - document
      - field
      - file
      - id
      - kind
      - reviewer
    TrainingRequest:
      type: object
      properties:
        seed:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: 'Decides the split. Left out: that of the published version.'
    TriggerEnum:
      enum:
      - manager
      - teaching
      - reviews
      - unreadable
      - outdated
      - erasure
      - test_set
      type: string
      description: |-
        * `manager` - Started by a manager
        * `teaching` - Started by a teaching batch
        * `reviews` - Started by new reviews
        * `unreadable` - Replaces a version that could not be read
        * `outdated` - Replaces a version that an earlier release trained
        * `erasure` - Replaces a version that had learned from a deleted document
        * `test_set` - Replaces a version that had learned from a test set
    TurnRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        version:
          type: integer
          description: As last given. A stale one gets 409.
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time since your last request about this document.
        request:
          type: string
          minLength: 1
          default: ''
          description: Your name for this request. Repeated with it, the request changes
            nothing.
          maxLength: 40
      required:
      - version
    TypeChangeRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        version:
          type: integer
          description: As last given. A stale one gets 409.
        seconds:
          type: number
          format: double
          nullable: true
          description: Active time since your last request about this document.
        request:
          type: string
          minLength: 1
          default: ''
          description: Your name for this request. Repeated with it, the request changes
            nothing.
          maxLength: 40
        type:
          type: string
          minLength: 1
          maxLength: 64
      required:
      - type
      - version
    TypeEnum:
      enum:
      - text
      - code
      - date
      - amount
      - number
      - choice
      - flag
      - table
      type: string
      description: |-
        * `text` - text
        * `code` - code
        * `date` - date
        * `amount` - amount
        * `number` - number
        * `choice` - choice
        * `flag` - flag
        * `table` - table
    TypeField:
      type: object
      properties:
        name:
          type: string
        type:
          $ref: '#/components/schemas/TypeEnum'
        label:
          type: string
        required:
          type: boolean
        weight:
          type: number
          format: double
        hints:
          type: array
          items:
            type: string
          description: Words printed beside the value.
        choices:
          type: array
          items:
            type: string
        compare:
          $ref: '#/components/schemas/CompareEnum'
        description:
          type: string
        role:
          allOf:
          - $ref: '#/components/schemas/RoleEnum'
          description: |-
            Left out, it is guessed.

            * `none` - none
            * `supplier` - supplier
            * `supplier_tax_id` - supplier_tax_id
            * `supplier_id` - supplier_id
            * `buyer` - buyer
            * `document_kind` - document_kind
            * `document_number` - document_number
            * `issue_date` - issue_date
            * `due_date` - due_date
            * `order_number` - order_number
            * `bank_account` - bank_account
            * `payment_reference` - payment_reference
            * `currency` - currency
            * `subtotal` - subtotal
            * `tax` - tax
            * `total` - total
            * `amount_due` - amount_due
            * `line_items` - line_items
            * `tax_lines` - tax_lines
            * `item_code` - item_code
            * `description` - description
            * `quantity` - quantity
            * `unit_price` - unit_price
            * `line_amount` - line_amount
            * `tax_rate` - tax_rate
            * `tax_base` - tax_base
            * `tax_amount` - tax_amount
        list:
          type: string
          description: The list that gives its value.
        match_on:
          type: array
          items:
            type: string
          description: The fields by which the list's entry is found.
        formula:
          type: string
          description: Computes it, as in a rule.
        formerly:
          type: array
          items:
            type: string
          description: Its earlier names, whose stored values it takes.
        columns:
          type: array
          items:
            $ref: '#/components/schemas/Column'
      required:
      - name
      - type
    TypeFieldRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
        type:
          $ref: '#/components/schemas/TypeEnum'
        label:
          type: string
          minLength: 1
        required:
          type: boolean
        weight:
          type: number
          format: double
        hints:
          type: array
          items:
            type: string
            minLength: 1
          description: Words printed beside the value.
        choices:
          type: array
          items:
            type: string
            minLength: 1
        compare:
          $ref: '#/components/schemas/CompareEnum'
        description:
          type: string
          minLength: 1
        role:
          allOf:
          - $ref: '#/components/schemas/RoleEnum'
          description: |-
            Left out, it is guessed.

            * `none` - none
            * `supplier` - supplier
            * `supplier_tax_id` - supplier_tax_id
            * `supplier_id` - supplier_id
            * `buyer` - buyer
            * `document_kind` - document_kind
            * `document_number` - document_number
            * `issue_date` - issue_date
            * `due_date` - due_date
            * `order_number` - order_number
            * `bank_account` - bank_account
            * `payment_reference` - payment_reference
            * `currency` - currency
            * `subtotal` - subtotal
            * `tax` - tax
            * `total` - total
            * `amount_due` - amount_due
            * `line_items` - line_items
            * `tax_lines` - tax_lines
            * `item_code` - item_code
            * `description` - description
            * `quantity` - quantity
            * `unit_price` - unit_price
            * `line_amount` - line_amount
            * `tax_rate` - tax_rate
            * `tax_base` - tax_base
            * `tax_amount` - tax_amount
        list:
          type: string
          minLength: 1
          description: The list that gives its value.
        match_on:
          type: array
          items:
            type: string
            minLength: 1
          description: The fields by which the list's entry is found.
        formula:
          type: string
          minLength: 1
          description: Computes it, as in a rule.
        formerly:
          type: array
          items:
            type: string
            minLength: 1
          description: Its earlier names, whose stored values it takes.
        columns:
          type: array
          items:
            $ref: '#/components/schemas/ColumnRequest'
      required:
      - name
      - type
    TypeFilterRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        document_type:
          type: string
    TypePolicy:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        audit_rate:
          type: number
          format: double
          maximum: 1
          minimum: 0
          description: The share of finished documents to audit.
        auto_approval:
          $ref: '#/components/schemas/AutoApprovalEnum'
        target:
          type: number
          format: double
          maximum: 0.9999
          minimum: 0.5
          description: The share of values that must be right.
        target_fields:
          type: array
          items:
            type: string
          description: 'What it is about. Empty: all.'
        whole_documents:
          type: boolean
          description: The target is the share of documents without an error.
        thresholds:
          type: object
          additionalProperties:
            type: number
            format: double
            maximum: 1
            minimum: 0
          description: 'For `fixed`: by field, or `*` for any other.'
        amount_ceiling:
          type: string
          format: decimal
          pattern: ^-?\d{0,13}(?:\.\d{0,2})?$
          nullable: true
        trust_e_invoices:
          type: boolean
          description: Pass e-invoices from senders whose account is confirmed.
        second_approval:
          type: string
          description: A condition, such as `total > 10000`.
        second_approval_for_new_accounts:
          type: boolean
        stopped_because:
          type: string
          readOnly: true
        is_approving:
          type: boolean
          readOnly: true
        status:
          type: string
          readOnly: true
          description: Whether documents pass now, and why.
        evidence:
          type: array
          items:
            type: object
            additionalProperties: {}
          readOnly: true
          description: What the target does for each extractor.
      required:
      - evidence
      - is_approving
      - status
      - stopped_because
    TypedRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        field:
          type: string
          minLength: 1
          description: '`total` or `items.amount`.'
          maxLength: 129
        text:
          type: string
          minLength: 1
          maxLength: 100000
        from_page:
          type: boolean
          default: false
          description: A label may stand beside it.
        before:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 100000
          description: The words printed close before `text`, which may be part of
            its value.
          maxItems: 4
        after:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 100000
          description: The words printed close after it.
          maxItems: 4
      required:
      - field
      - text
    Understood:
      type: object
      properties:
        value:
          type: string
          nullable: true
        before:
          type: integer
          description: How many of those words it takes.
        after:
          type: integer
      required:
      - value
    Version:
      type: object
      properties:
        model:
          type: string
          maxLength: 64
        number:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        status:
          allOf:
          - $ref: '#/components/schemas/ModelStatusEnum'
          default: draft
        note:
          type: string
        trigger:
          $ref: '#/components/schemas/TriggerEnum'
        seed:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        score:
          type: number
          format: double
          nullable: true
          description: 'On the test files: an extractor''s F1, or the classifier''s
            accuracy.'
        training_count:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        test_count:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        created_at:
          type: string
          format: date-time
        published_at:
          type: string
          format: date-time
          nullable: true
        refitted:
          type: boolean
          readOnly: true
          description: After scoring, it was fitted again on all the samples.
        training_seconds:
          type: number
          format: double
          nullable: true
        libraries: {}
        cautions:
          type: array
          items:
            type: string
          readOnly: true
        figures:
          nullable: true
      required:
      - cautions
      - model
      - number
      - refitted
      - score
      - seed
      - trigger
    VersionSummary:
      type: object
      properties:
        model:
          type: string
          maxLength: 64
        number:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        status:
          allOf:
          - $ref: '#/components/schemas/ModelStatusEnum'
          default: draft
        note:
          type: string
        trigger:
          $ref: '#/components/schemas/TriggerEnum'
        seed:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        score:
          type: number
          format: double
          nullable: true
          description: 'On the test files: an extractor''s F1, or the classifier''s
            accuracy.'
        training_count:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        test_count:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        created_at:
          type: string
          format: date-time
        published_at:
          type: string
          format: date-time
          nullable: true
      required:
      - model
      - number
      - score
      - seed
      - trigger
    Webhook:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        id:
          type: integer
          readOnly: true
        url:
          type: string
          title: Address
          maxLength: 2000
        document_types:
          type: array
          items:
            type: string
          description: 'Empty: every type.'
        layout:
          type: string
          nullable: true
          description: Send rows in this export layout.
        allow_private:
          type: boolean
        is_active:
          type: boolean
        secret:
          type: string
          readOnly: true
      required:
      - id
      - secret
      - url
    WebhookRequest:
      type: object
      description: Takes no key but its fields and `passed_over`, and from a form
        only one value for each.
      properties:
        url:
          type: string
          minLength: 1
          title: Address
          maxLength: 2000
        document_types:
          type: array
          items:
            type: string
            minLength: 1
          description: 'Empty: every type.'
        layout:
          type: string
          minLength: 1
          nullable: true
          description: Send rows in this export layout.
        allow_private:
          type: boolean
        is_active:
          type: boolean
      required:
      - url
    WhenEnum:
      enum:
      - never
      - unsure
      - always
      type: string
      description: |-
        * `never` - never
        * `unsure` - unsure
        * `always` - always
    Whole:
      type: object
      properties:
        id:
          type: integer
      required:
      - id
    Word:
      type: object
      properties:
        text:
          type: string
        box:
          type: array
          items:
            type: number
            format: double
        line:
          type: integer
      required:
      - box
      - line
      - text
  securitySchemes:
    cookieAuth:
      type: apiKey
      in: cookie
      name: sessionid
    token:
      type: apiKey
      in: header
      name: Authorization
      description: '`Token ` and a token from your account page or `touchpoint token`.'
  responses:
    Error:
      description: '400: the request is wrong. 401 and 403: no valid token, or not
        for your role. 404: it does not exist, or is not yours to see. 409: it has
        changed. 429 and 503: repeat it after `Retry-After` seconds.'
      content:
        application/json:
          schema:
            type: object
            description: A `detail`, or messages by the name of the part at fault.
            properties:
              detail:
                type: string
            additionalProperties: {}
