# Why the receiver refused a request, skipped an event or set it aside.
reason.signature_missing:
  en: "The message came without its signature{{with .header}} ({{.}}){{end}}, so nothing proves who sent it."
  es: "El mensaje llegó sin firma{{with .header}} ({{.}}){{end}}, así que nada demuestra quién lo envió."
reason.signature_wrong:
  en: "The signature does not match. The sender and Relevo probably have different secrets."
  es: "La firma no coincide. Lo más probable es que el remitente y Relevo tengan secretos distintos."
reason.secret_expired:
  en: "It was signed with a secret that expired on {{.until}}. The sender needs the new one."
  es: "Se firmó con un secreto que caducó el {{.until}}. El remitente necesita el nuevo."
reason.timestamp_missing:
  en: "The message does not say when it was signed{{with .header}} ({{.}}){{end}}."
  es: "El mensaje no indica cuándo se firmó{{with .header}} ({{.}}){{end}}."
reason.timestamp_stale:
  en: "It was signed more than {{.tolerance}} from now. It is an old copy, or a clock is wrong."
  es: "La hora de la firma se aleja más de {{.tolerance}} de la actual. Es una copia antigua o hay un reloj mal puesto."
reason.body_too_large:
  en: "The message is larger than the limit of {{.limit}}."
  es: "El mensaje supera el tamaño máximo de {{.limit}}."
reason.body_unreadable:
  en: "The message could not be read{{with .detail}}: {{.}}{{end}}."
  es: "No se pudo leer el mensaje{{with .detail}}: {{.}}{{end}}."
reason.field_missing:
  en: "The message lacks a value that Relevo needs: {{.key}}, expected at {{.expression}}."
  es: "Al mensaje le falta un dato que Relevo necesita: {{.key}}, que se esperaba en {{.expression}}."
reason.key_reused:
  en: "It has the same id as the earlier event {{.first}}, but different data."
  es: "Tiene el mismo identificador que el evento anterior {{.first}}, pero con otros datos."
reason.no_flow_for_type:
  en: "No flow takes events of type “{{.type}}”."
  es: "Ningún flujo recoge los eventos de tipo «{{.type}}»."
reason.flow_declined:
  en: "It does not meet the conditions of any flow."
  es: "No cumple las condiciones de ningún flujo."

# Why data could not be picked, or did not meet a contract.
reason.expression_failed:
  en: "The rule {{.expression}} does not work on this data{{with .detail}}: {{.}}{{end}}."
  es: "La regla {{.expression}} no funciona con estos datos{{with .detail}}: {{.}}{{end}}."
reason.schema_missing: {en: "The field “{{.field}}” is missing.", es: "Falta el campo «{{.field}}»."}
reason.schema_type:
  en: "The field “{{.field}}” should be {{.expected}}, but it is {{.got}}."
  es: "El campo «{{.field}}» debería ser {{.expected}}, pero es {{.got}}."
reason.schema_value:
  en: "The field “{{.field}}” has an unexpected value: {{.got}}. Expected: {{.expected}}."
  es: "El campo «{{.field}}» trae un valor inesperado: {{.got}}. Se esperaba: {{.expected}}."
