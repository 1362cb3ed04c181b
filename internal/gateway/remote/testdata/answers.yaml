# Answers in the shapes that these APIs document, with made-up data. None was captured from a live account.
# Each is a 200 to a write, unless it says otherwise. A bad one means "drift", unless it says otherwise,
# and its reason quotes `says`. A good one means "done", however much it looks like a refusal.

Shopify GraphQL:
  bad:
    - {body: '{"data": {"orderCreate": {"order": null, "userErrors": [{"field": ["order"], "message": "bad address"}]}}}', says: bad address}
    - {body: '{"data": {"customerCreate": {"customerUserErrors": [{"code": "TAKEN", "message": "Email is taken"}]}}}', says: is taken}
    - body: '{"errors": [{"message": "Throttled", "extensions": {"code": "THROTTLED"}}], "extensions": {"cost": {"requestedQueryCost": 100}}}'
      means: not_applied
    - {body: '{"errors": [{"message": "Access denied", "extensions": {"code": "ACCESS_DENIED"}}], "data": null}', says: Access denied}
    - {body: '{"errors": [{"message": "Throttled", "extensions": {"code": "THROTTLED"}}], "data": {"a": {"id": 1}, "b": null}}', says: Throttled}
  good:
    - body: '{"data": {"orderCreate": {"order": {"id": "gid://shopify/Order/1"}, "userErrors": []}}, "extensions": {"cost": {"throttleStatus": {"currentlyAvailable": 0}}}}'
    - body: '{"data": {"order": {"id": "1", "name": "#1001", "transactions": [{"id": "2", "status": "FAILURE", "errorCode": "CARD_DECLINED"}]}}}'
      read: true
Shopify REST:
  bad:
    - {status: 422, body: '{"errors": {"line_items": ["must have a price"]}}', means: refused, says: must have a price}
  good:
    - {status: 201, body: '{"transaction": {"id": 3, "order_id": 1, "kind": "capture", "status": "success", "error_code": null, "message": "Approved"}}'}
QuickBooks:
  bad:
    - {body: '{"Fault": {"Error": [{"Message": "Duplicate Document Number", "code": "6140"}], "type": "ValidationFault"}, "time": "2027-01-15T12:00:00Z"}', says: Duplicate}
    - {body: '<IntuitResponse xmlns="http://schema.intuit.com/finance/v3"><Fault type="ValidationFault"><Error code="2020"><Message>Required param missing</Message></Error></Fault></IntuitResponse>', says: Required param}
    - {body: '{"BatchItemResponse": [{"bId": "1", "Invoice": {"Id": "7"}}, {"bId": "2", "Fault": {"Error": [{"Message": "Stale object"}]}}]}', says: Stale object}
  good:
    - body: '{"Invoice": {"Id": "7", "DocNumber": "1001", "EmailStatus": "NotSet", "DeliveryInfo": {"DeliveryErrorType": "Bounced Email"}}, "time": "2027-01-15T12:00:00Z"}'
Salesforce:
  bad:
    - {body: '[{"id": "801A", "success": true, "errors": []}, {"success": false, "errors": [{"statusCode": "REQUIRED_FIELD_MISSING", "message": "Name is required"}]}]', says: Name is required}
    - {body: '{"compositeResponse": [{"body": [{"errorCode": "PROCESSING_HALTED", "message": "rolled back"}], "httpStatusCode": 400, "referenceId": "a"}]}'}
    - {body: '{"hasErrors": true, "results": [{"statusCode": 404, "result": []}]}'}
  good:
    - {status: 201, body: '{"id": "801A", "success": true, "errors": []}'}
    - body: '{"hasErrors": false, "results": [{"statusCode": 204, "result": null}]}'
    - {body: '{"totalSize": 1, "done": true, "records": [{"attributes": {"type": "AsyncApexJob"}, "Status": "Failed", "NumberOfErrors": 3}]}', read: true}
HubSpot:
  bad:
    - {status: 207, body: '{"status": "COMPLETE", "results": [{"id": "1"}], "numErrors": 1, "errors": [{"status": "error", "message": "Property values were not valid"}]}', says: not valid}
    - {status: 423, body: '{"status": "error", "message": "Locked"}', means: not_applied}
    - {status: 477, headers: {retry-after: '60'}, body: '{"status": "error", "message": "Migration in progress"}', means: not_applied}
  good:
    - {status: 201, body: '{"id": "9", "properties": {"status": "error", "error_message": "a field of the user"}, "archived": false}'}
    - body: '{"status": "COMPLETE", "results": [{"id": "1", "properties": {"hs_status": "FAILED"}}], "numErrors": 0}'
Odoo:
  bad:
    - {body: '{"jsonrpc": "2.0", "id": 1, "error": {"code": 200, "message": "Odoo Server Error", "data": {"name": "odoo.exceptions.AccessError"}}}', says: Odoo Server Error}
    - {body: '{"jsonrpc": "2.0", "id": 1, "error": {"code": 0, "message": "Odoo Server Error", "data": {}}}', read: true, says: Odoo Server Error}
  good:
    - body: '{"jsonrpc": "2.0", "id": 1, "result": false}'
    - {body: '{"jsonrpc": "2.0", "id": 1, "result": [{"id": 4, "state": "error"}]}', read: true}
Tryton:
  bad:
    - {body: '{"id": 1, "error": ["UserError", ["A value is required", "", null]]}', says: UserError}
    - {body: '{"id": 1, "error": ["", ""]}'}
  good:
    - body: '{"id": 1, "result": null}'
    - {body: '{"id": 1, "result": [{"id": 3, "invoice_state": "exception", "state": "exception"}]}', read: true}
Xero:
  bad:
    - {body: '{"Id": "c1", "Status": "OK", "ProviderName": "Shop", "Invoices": [{"InvoiceID": "0", "Type": "ACCREC", "Total": 5, "HasErrors": true, "StatusAttributeString": "ERROR", "ValidationErrors": [{"Message": "Account code is not valid"}]}]}'}
  good:
    - body: '{"Id": "c1", "Status": "OK", "ProviderName": "Shop", "Invoices": [{"InvoiceID": "a", "Total": 5, "HasErrors": false, "StatusAttributeString": "WARNING", "Warnings": [{"Message": "Only draft invoices"}]}]}'
Zoho CRM:
  bad:
    - {status: 207, body: '{"data": [{"code": "SUCCESS", "details": {"id": "1"}, "message": "record added", "status": "success"}, {"code": "DUPLICATE_DATA", "details": {}, "message": "duplicate data", "status": "error"}]}', says: duplicate data}
    - {status: 202, body: '{"data": [{"code": "MANDATORY_NOT_FOUND", "details": {"api_name": "Last_Name"}, "message": "required field not found", "status": "error"}]}', says: required field}
  good:
    - {status: 201, body: '{"data": [{"code": "SUCCESS", "details": {"id": "1"}, "message": "record added", "status": "success"}]}'}
NetSuite SOAP:
  bad:
    - {body: '<Envelope><Body><addResponse><writeResponse><status isSuccess="false"><statusDetail type="ERROR"><code>USER_ERROR</code><message>Please enter a value</message></statusDetail></status></writeResponse></addResponse></Body></Envelope>', says: Please enter}
  good:
    - body: '<Envelope><Body><addResponse><writeResponse><status isSuccess="true"><statusDetail type="WARN"><code>WARNING</code><message>Low stock</message></statusDetail></status><baseRef internalId="7"/></writeResponse></addResponse></Body></Envelope>'
Business Central:
  bad:
    - {body: '{"responses": [{"id": "1", "status": 201, "body": {"id": "a"}}, {"id": "2", "status": 400, "body": {"error": {"code": "BadRequest", "message": "Item does not exist"}}}]}', says: does not exist}
  good:
    - body: '{"responses": [{"id": "1", "status": 201, "body": {"id": "a", "number": "S-404", "code": "500", "status": "Draft"}}]}'
WooCommerce:
  bad:
    - {body: '{"create": [{"id": 0, "error": {"code": "product_invalid_sku", "message": "Invalid or duplicated SKU.", "data": {"status": 400}}}]}', says: duplicated SKU}
    - {headers: {content-type: text/html}, body: "<br />\n<b>Fatal error</b>:  Allowed memory size exhausted in <b>/srv/wp.php</b> on line <b>7</b><br />", says: Allowed memory size}
    - {headers: {content-type: application/json}, body: "Warning: Undefined array key in /srv/wp.php on line 7\n{\"id\": 1}", says: Undefined array key}
  good:
    - body: '{"id": 1001, "status": "failed", "total": "34.50", "meta_data": [{"id": 1, "key": "error", "value": "card declined"}]}'
    - {headers: {content-type: text/html}, body: 'OK'}
    - {headers: {content-type: text/html}, body: '{"id": 1}'}
    - {headers: {content-type: text/html}, body: '<b>OK</b>'}
PrestaShop:
  bad:
    - {body: '<prestashop><errors><error><code>85</code><message>property Order->total is not valid</message></error></errors></prestashop>', says: is not valid}
  good:
    - {status: 201, body: '<prestashop><order><id>7</id><current_state>8</current_state><valid>0</valid></order></prestashop>'}
Magento:
  bad:
    - {status: 202, body: '{"bulk_uuid": "b1", "request_items": [{"id": 0, "status": "accepted"}, {"id": 1, "status": "rejected"}], "errors": true}'}
  good:
    - {status: 202, body: '{"bulk_uuid": "b1", "request_items": [{"id": 0, "data_hash": null, "status": "accepted"}], "errors": false}'}
Vendure:
  bad:
    - {body: '{"data": {"addFulfillmentToOrder": {"__typename": "InsufficientStockOnHandError", "errorCode": "INSUFFICIENT_STOCK_ON_HAND_ERROR", "message": "not enough stock"}}}', says: not enough stock}
  good:
    - {body: '{"data": {"order": {"id": "1", "code": "X", "payments": [{"id": "2", "state": "Error", "errorMessage": "declined"}]}}}', read: true}
Stripe:
  bad:
    - {status: 402, body: '{"error": {"code": "card_declined", "message": "Your card was declined."}}', means: refused, says: was declined}
  good:
    - body: '{"id": "pi_1", "object": "payment_intent", "status": "requires_payment_method", "last_payment_error": {"code": "card_declined", "message": "declined"}, "metadata": {"error": "x"}}'
    - {body: '{"object": "list", "data": [{"id": "ch_1", "status": "failed", "failure_message": "declined"}], "has_more": false}', read: true}
Adyen:
  bad:
    - {body: '{"pspReference": "88", "resultCode": "Refused", "refusalReason": "Not enough balance", "merchantReference": "1001"}', says: Not enough balance}
  good:
    - body: '{"pspReference": "88", "resultCode": "Authorised", "additionalData": {"refusalReasonRaw": "AUTHORISED", "avsResult": "2 Neither match"}}'
PayPal NVP:
  bad:
    - {headers: {content-type: application/x-www-form-urlencoded}, body: 'ACK=Failure&L_ERRORCODE0=10009&L_LONGMESSAGE0=Cannot%20refund', says: Cannot refund}
    - {headers: {content-type: text/plain}, body: 'TIMESTAMP=2027&ACK=Failure&L_ERRORCODE0=10009&L_LONGMESSAGE0=Cannot%20refund', says: Cannot refund}
  good:
    - {headers: {content-type: text/plain}, body: 'ACK=Success&REFUNDTRANSACTIONID=9&PAYMENTINFO_0_ERRORCODE=0'}
Authorize.Net:
  bad:
    - {body: '{"transactionResponse": {}, "messages": {"resultCode": "Error", "message": [{"code": "E00027", "text": "The transaction was unsuccessful."}]}}', says: unsuccessful}
  good:
    - body: '{"transactionResponse": {"responseCode": "1", "transId": "6"}, "messages": {"resultCode": "Ok", "message": [{"code": "I00001", "text": "Successful."}]}}'
Mollie:
  bad:
    - {status: 422, body: '{"status": 422, "title": "Unprocessable Entity", "detail": "The amount is too low"}', means: refused, says: too low}
  good:
    - {body: '{"resource": "payment", "id": "tr_1", "status": "failed", "details": {"failureReason": "invalid_cvv"}}', read: true}
Mercado Pago:
  bad:
    - {status: 400, body: '{"message": "invalid parameters", "error": "bad_request", "status": 400}', means: refused, says: invalid parameters}
  good:
    - {body: '{"paging": {"total": 1}, "results": [{"id": 9, "status": "rejected", "status_detail": "cc_rejected_other_reason"}]}', read: true}
Paystack:
  bad:
    - {body: '{"status": false, "message": "Invalid key"}', says: Invalid key}
  good:
    - {body: '{"status": true, "message": "Verification successful", "data": {"id": 4, "status": "failed", "amount": 100, "message": "Declined"}}', read: true}
Slack:
  bad:
    - {body: '{"ok": false, "error": "channel_not_found"}', says: channel_not_found}
  good:
    - body: '{"ok": true, "warning": "missing_charset", "message": {"text": "Error: order 1001 failed"}, "response_metadata": {"warnings": ["missing_charset"]}}'
Telegram:
  bad:
    - {status: 403, headers: {retry-after: '3'}, body: '{"ok": false, "error_code": 403}', means: not_applied}
  good:
    - body: '{"ok": true, "result": {"message_id": 5, "text": "error"}}'
GitHub GraphQL:
  bad:
    - {body: '{"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}', means: not_applied}
  good:
    - {sent: '{"state": "error"}', status: 201, body: '{"id": 1, "state": "error", "description": "The build broke", "context": "ci"}'}
Elasticsearch:
  bad:
    - {body: '{"took": 3, "errors": true, "items": [{"index": {"_id": "1", "status": 400, "error": {"type": "mapper_parsing_exception", "reason": "failed to parse"}}}]}'}
  good:
    - body: '{"took": 3, "errors": false, "items": [{"index": {"_id": "1", "result": "created", "status": 201, "_shards": {"total": 2, "successful": 1, "failed": 0}}}]}'
Amazon SQS:
  bad:
    - {body: '{"Successful": [{"Id": "1"}], "Failed": [{"Id": "2", "SenderFault": true, "Code": "InvalidMessageContents", "Message": "bad character"}]}', says: bad character}
  good:
    - body: '{"Successful": [{"Id": "1", "MessageId": "m"}], "Failed": []}'
Amazon S3:
  bad:
    - {body: '<?xml version="1.0"?><Error><Code>InternalError</Code><Message>Please try again.</Message></Error>', says: try again}
  good:
    - body: '<?xml version="1.0"?><CopyObjectResult><Key>errors/1.json</Key><ETag>"1"</ETag></CopyObjectResult>'
eBay Trading:
  bad:
    - {body: '<AddItemResponse><Ack>Failure</Ack><Errors><ShortMessage>No category</ShortMessage><ErrorCode>107</ErrorCode><SeverityCode>Error</SeverityCode></Errors></AddItemResponse>', says: No category}
  good:
    - body: '<AddItemResponse><Ack>Warning</Ack><Errors><ShortMessage>Funds on hold</ShortMessage><ErrorCode>21917236</ErrorCode><SeverityCode>Warning</SeverityCode></Errors><ItemID>1</ItemID></AddItemResponse>'
Postmark:
  bad:
    - {body: '[{"ErrorCode": 0, "Message": "OK", "MessageID": "a"}, {"ErrorCode": 406, "Message": "Inactive recipient"}]', says: Inactive recipient}
  good:
    - body: '{"ErrorCode": 0, "Message": "OK", "MessageID": "a"}'
Mailchimp:
  bad:
    - {body: '{"new_members": [], "errors": [{"error": "looks fake or invalid"}], "total_created": 0, "error_count": 1}', says: ''}
  good:
    - body: '{"new_members": [{"id": "1", "status": "cleaned"}], "errors": [], "total_created": 1, "error_count": 0}'
Twilio:
  bad:
    - {status: 400, body: '{"code": 21211, "message": "Not a valid number", "status": 400}', means: refused, says: valid number}
  good:
    - {status: 201, body: '{"sid": "SM1", "status": "queued", "error_code": null, "error_message": null}'}
    - {body: '{"sid": "SM1", "direction": "outbound-api", "status": "failed", "error_code": 30003, "error_message": "Unreachable"}', read: true}
WeChat:
  bad:
    - {body: '{"errcode": 40013, "errmsg": "invalid appid"}', says: invalid appid}
  good:
    - body: '{"errcode": 0, "errmsg": "ok"}'
TikTok:
  bad:
    - {body: '{"data": {}, "error": {"code": "invalid_params", "message": "bad title", "log_id": "1"}}', says: bad title}
  good:
    - body: '{"data": {"publish_id": "1"}, "error": {"code": "ok", "message": "", "log_id": "2027"}}'
Google Maps:
  bad:
    - {body: '{"results": [], "status": "REQUEST_DENIED", "error_message": "The key is invalid"}', read: true, says: key is invalid}
  good:
    - {body: '{"results": [], "status": "ZERO_RESULTS"}', read: true}
Marketo:
  bad:
    - {body: '{"requestId": "e1", "success": false, "errors": [{"code": "606", "message": "Max rate limit"}]}', read: true, says: Max rate limit}
  good:
    - body: '{"requestId": "e1", "success": true, "result": [{"id": 50, "status": "updated"}], "errors": []}'
BaseLinker:
  bad:
    - {body: '{"status": "ERROR", "error_code": "ERROR_BAD_TOKEN", "error_message": "Invalid user token"}', says: Invalid user token}
  good:
    - body: '{"status": "SUCCESS", "order_id": 16}'
AfterShip:
  bad:
    - {body: '{"meta": {"code": 400, "message": "Tracking already exists"}, "data": {}}', says: already exists}
  good:
    - body: '{"meta": {"code": 201}, "data": {"tracking": {"id": "t1", "slug": "dhl", "tag": "Exception", "checkpoints": [{"status": "failed"}]}}}'
A home-made service:
  bad:
    - {status: 207, body: '{"results": [{"id": 1, "status": "ok"}, {"id": 2, "sku": "B", "quantity": 3, "status": "error"}]}'}
    - {body: '{"id": 7, "status": "error", "message": "no stock"}', says: no stock}
    - {body: '{"RESULTADO": "KO", "MENSAJE": "Cliente bloqueado"}', says: Cliente bloqueado}
    - {body: '<Respuesta><Exito>false</Exito><Mensaje>Sin stock</Mensaje></Respuesta>', says: Sin stock}
    - {body: '{"d": {"Success": false, "Message": "Period is closed"}}', says: Period is closed}
    - {body: '{"statusCode": 500, "body": "oops"}'}
    - {body: 'ERROR: no stock', says: no stock}
    - {body: "Traceback (most recent call last):\n  File \"app.py\", line 1", says: Traceback}
    - {headers: {content-type: text/html}, body: '<h1>Under maintenance</h1>', says: Under maintenance}
  good:
    - body: '{"codigoError": "0", "mensajeError": "Operación correcta"}'
    - body: '{"error": {"code": null, "message": null}, "id": 1}'
    - body: '<Result><Errors count="0"/><Error>false</Error></Result>'
    - body: '{"id": 1, "name": "Ana", "status": 404}'
    - body: '{"id": "SO-1", "total": 5, "payments": [{"id": 1, "status": "error", "amount": 5}]}'
    - body: '{"id": "SO-1", "payments": [{"id": 1, "status": "error", "amount": 5}]}'
    - {sent: '{"sync": {"success": false, "error": "timeout"}}', body: '{"saved": {"success": false, "error": "timeout"}}'}
    - {body: '{"payments": [{"status": "error", "amount": 5}], "summary": {"errors": 1}}', read: true}
    - {body: '{"id": "pay_1", "status": "error"}', read: true}
    - body: 'Errors: 0'
    - body: '{"status": "no_error"}'
XML-RPC:
  bad:
    - body: '<methodResponse><fault><value><struct><member><name>faultCode</name><value><int>4</int></value></member><member><name>faultString</name><value><string>Too many parameters</string></value></member></struct></value></fault></methodResponse>'
      says: Too many parameters
    - body: '<?xml version="1.0"?><methodResponse><fault><value><struct><member><name>faultCode</name><value><int>0</int></value></member><member><name>faultString</name><value>No stock</value></member></struct></value></fault></methodResponse>'
      headers: {content-type: text/xml}
      says: No stock
  good:
    - body: '<methodResponse><params><param><value><int>7</int></value></param></params></methodResponse>'
cXML:
  bad:
    - {body: '<cXML payloadID="1@b" timestamp="2027-01-15" xml:lang="en"><Response><Status code="400" text="Bad Request">Unknown part</Status></Response></cXML>', says: Unknown part}
    - {body: '<cXML><Response><Status code="500"/></Response></cXML>'}
  good:
    - body: '<cXML payloadID="1@b"><Response><Status code="201" text="Accepted"/></Response></cXML>'
QBXML:
  bad:
    - {body: '<QBXML><QBXMLMsgsRs><SalesOrderAddRs requestID="1" statusCode="3140" statusSeverity="Error" statusMessage="There is an invalid reference"/></QBXMLMsgsRs></QBXML>', says: invalid reference}
  good:
    - body: '<QBXML><QBXMLMsgsRs><SalesOrderAddRs requestID="1" statusCode="0" statusSeverity="Info" statusMessage="Status OK"><SalesOrderRet><TxnID>1</TxnID></SalesOrderRet></SalesOrderAddRs></QBXMLMsgsRs></QBXML>'
    - body: '<QBXML><QBXMLMsgsRs><CustomerAddRs statusCode="530" statusSeverity="Warn" statusMessage="The field is not supported"/></QBXMLMsgsRs></QBXML>'
SAP:
  bad:
    - {body: '{"RETURN": [{"TYPE": "S", "ID": "V4", "NUMBER": "233", "MESSAGE": "Header processed"}, {"TYPE": "E", "ID": "V1", "NUMBER": "391", "MESSAGE": "Material is blocked"}]}', says: is blocked}
    - {body: '<Envelope><Body><CreateResponse><Return><item><Type>A</Type><Id>V1</Id><Message>Posting period closed</Message></item></Return></CreateResponse></Body></Envelope>', says: period closed}
    - {body: '{"ET_RETURN": {"TYPE": "E", "ID": "V1", "MESSAGE": "No authorization"}}', read: true, says: No authorization}
  good:
    - body: '{"SALESDOCUMENT": "17", "RETURN": [{"TYPE": "W", "ID": "V1", "NUMBER": "555", "MESSAGE": "The document is incomplete"}]}'
    - body: '{"id": 3, "lines": [{"type": "E", "message": "gift"}]}'
ASMX:
  bad:
    - {body: '{"d": "{\"success\": false, \"message\": \"Period is closed\"}"}', says: Period is closed}
    - {body: '<Envelope><Body><AddResponse><AddResult>&lt;Result&gt;&lt;Error&gt;No stock&lt;/Error&gt;&lt;/Result&gt;</AddResult></AddResponse></Body></Envelope>', says: No stock}
    - {body: '<Envelope><Body><AddResponse><AddResult>false</AddResult></AddResponse></Body></Envelope>'}
    - {body: '<Envelope><Body><AddResponse><AddResult>Error: the customer is blocked</AddResult></AddResponse></Body></Envelope>', says: is blocked}
    - {body: '<boolean xmlns="http://tempuri.org/">false</boolean>'}
    - {body: '{"d": false}'}
  good:
    - body: '{"d": "{\"success\": true, \"id\": 5}"}'
    - body: '{"d": "[not a document"}'
    - body: '<Envelope><Body><AddResponse><AddResult>&lt;Result&gt;&lt;Error/&gt;&lt;Id&gt;5&lt;/Id&gt;&lt;/Result&gt;</AddResult></AddResponse></Body></Envelope>'
    - body: '<Envelope><Body><AddResponse><AddResult>true</AddResult></AddResponse></Body></Envelope>'
    - body: '<Envelope><Body><IsBlockedResponse><IsBlockedResult>false</IsBlockedResult></IsBlockedResponse></Body></Envelope>'
    - {body: '<Envelope><Body><FindResponse><FindResult>false</FindResult></FindResponse></Body></Envelope>', read: true}
    - body: '{"id": 5, "body": "{\"error\": \"a note that somebody pasted\"}"}'
Spanish tax agency:
  bad:
    - {body: '<EstadoEnvio>Incorrecto</EstadoEnvio>', says: Incorrecto}
    - {body: '<Envelope><Body><RespuestaLRFacturasEmitidas><Cabecera><IDVersionSii>1.1</IDVersionSii></Cabecera><EstadoEnvio>ParcialmenteCorrecto</EstadoEnvio><RespuestaLinea><EstadoRegistro>Incorrecto</EstadoRegistro><CodigoErrorRegistro>1104</CodigoErrorRegistro><DescripcionErrorRegistro>NIF no identificado</DescripcionErrorRegistro></RespuestaLinea></RespuestaLRFacturasEmitidas></Body></Envelope>', says: NIF no identificado}
  good:
    - body: '<RespuestaLRFacturasEmitidas><CSV>A1</CSV><EstadoEnvio>Correcto</EstadoEnvio><RespuestaLinea><EstadoRegistro>Correcto</EstadoRegistro></RespuestaLinea></RespuestaLRFacturasEmitidas>'
    - body: '<RespuestaLinea><EstadoRegistro>AceptadoConErrores</EstadoRegistro><CodigoErrorRegistro>2011</CodigoErrorRegistro></RespuestaLinea>'
A service that says no with a flag:
  bad:
    - {body: '{"result": false}'}
    - {body: 'false'}
    - {body: '{"result": false, "message": "No stock"}', says: No stock}
    - {body: '{"accepted": false, "reason": "Credit limit"}', says: Credit limit}
    - {body: '{"created": false, "message": "Customer is blocked"}', says: is blocked}
    - {body: '{"guardado": false, "mensaje": "El cliente no existe"}', says: no existe}
  good:
    - {body: '{"result": false}', read: true}
    - {body: 'false', read: true}
    - body: 'true'
    - body: '{"success": true, "data": false}'
    - body: '{"created": false, "id": 5}'
    - body: '{"created": false}'
    - body: '{"created": false, "updated": true, "message": "Customer changed"}'
    - body: '{"created": false, "message": "Already exists"}'
    - body: '{"created": false, "message": "Matched by e-mail", "customer": {"id": 5}}'
    - body: '{"processed": false, "message": "Queued"}'
    - body: '{"id": 5, "total": 30, "accepted": false}'
    - body: '{"accepted": 0, "rejected": 0}'
A service that says no in words:
  bad:
    - {body: '{"response": {"status": {"code": 422}}}'}
    - {body: '{"type": "error", "message": "no"}'}
    - {body: '{"messages": [{"type": "info", "text": "checked"}, {"type": "error", "text": "No stock"}]}', says: No stock}
    - {body: '{"items": [], "messages": [{"level": "ERROR", "text": "index offline"}]}', read: true, says: index offline}
    - {body: '{"message": "Error: customer not found"}', says: customer not found}
    - {body: '{"message": "Failed to save the order"}', says: Failed to save}
    - {headers: {content-type: application/json}, body: '"Error: customer not found"', says: customer not found}
    - {body: '{"status": 0, "info": "Missing required field"}', says: Missing required}
    - {body: '{"code": 1001, "msg": "invalid sign", "data": null}', says: invalid sign}
    - {body: '{"status": 1, "message": "Customer not found"}', says: not found}
    - {body: '{"id": 5, "fault": "No stock"}', says: No stock}
    - {body: '{"id": 5, "fault": "No stock", "type": "ValidationFault"}', says: No stock}
  good:
    - body: '{"response": {"status": {"code": 200}}}'
    - body: '{"id": 5, "fault": "Screen broken", "type": "repair"}'
    - body: '{"id": 5, "type": "error", "message": "disk full"}'
    - {sent: '{"level": "error"}', body: '{"level": "error", "message": "disk full"}'}
    - body: '{"messages": [{"type": "warning", "text": "Low stock"}]}'
    - {body: '[{"type": "error", "message": "disk full"}]', read: true}
    - body: '{"message": "Error report received"}'
    - body: '{"message": "Failed items: 0"}'
    - body: '{"id": 5, "message": "Error: my order never came"}'
    - body: '{"status": 0, "info": "OK"}'
    - body: '{"status": 0, "message": "No errors, and no action required"}'
    - body: '{"code": 0, "msg": "Created; missing fields took their defaults"}'
    - body: '{"status": 1, "message": "Address missing", "data": {"id": 5}}'
    - {body: '{"status": 0, "message": "Order not found"}', read: true}
A home-made ERP with codes of its own:
  bad:
    - {body: '{"codigo": -1, "mensaje": "No se ha podido actualizar el pedido"}', says: No se ha podido}
    - {body: '{"codigo": 7, "mensaje": "El pedido no se ha guardado"}', says: no se ha guardado}
    - {body: '{"codigo": 3, "mensaje": "No se encontró el cliente"}', says: el cliente}
    - {body: '{"respuesta": {"codigo": "-1", "descripcion": "Error al actualizar el pedido"}}', says: Error al actualizar}
    - {body: '{"response": {"code": "12", "description": "Could not update the order"}}', says: Could not}
    - {body: '{"retorno": 1, "texto": "Pedido bloqueado por otro usuario"}', says: bloqueado}
    - {body: '{"rc": -4}'}
    - {body: '{"actualizado": false, "motivo": "Pedido ya servido"}', says: ya servido}
    - {body: '{"updated": false, "reason": "Already invoiced"}', says: invoiced}
    - {body: '{"mensaje": "No se pudo guardar"}', says: No se pudo}
    - {body: '{"message": "Unable to save the order"}', says: Unable}
    - {body: "No es posible modificar el pedido", says: No es posible}
    - {body: '{"error": {"code": 0, "message": "Periodo cerrado"}}', says: Periodo cerrado}
  good:
    - body: '{"id": 7, "error": {"code": 0, "message": "Operación correcta"}}'
    - body: '{"id": 7, "error": "Ninguno"}'
    - body: '{"codigo": 0, "mensaje": "No se han encontrado errores"}'
    - body: '{"retorno": 1, "texto": "Pedido actualizado"}'
    - body: '{"retorno": -1, "texto": "Guardado correctamente"}'
    - body: '{"actualizado": false, "motivo": "Sin cambios"}'
    - body: '{"message": "Could not send the receipt, but the order was saved"}'
    - {sent: '{"description": "Missing link necklace"}', body: '{"code": 1043, "description": "Missing link necklace"}'}
