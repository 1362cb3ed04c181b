# Why data could not be picked, or did not meet a contract.
reason.expression_failed:
  en: "The rule {{.expression}} does not work on this data{{with .detail}}: {{.}}{{end}}."
  es: "La regla {{.expression}} no funciona con estos datos{{with .detail}}: {{.}}{{end}}."
reason.config_objects:
  en: "A rule in the config stopped it: {{.detail}}."
  es: "Una regla de la configuración lo detuvo: {{.detail}}."
reason.schema_missing: {en: "The field “{{.field}}” is missing.", es: "Falta el campo «{{.field}}»."}
reason.schema_type:
  en: "The field “{{.field}}” should be {{.expected}}, but it is {{.got}}."
  es: "El campo «{{.field}}» debería ser {{.expected}}, pero es {{.got}}."
reason.schema_value:
  en: "The field “{{.field}}” has an unexpected value: {{.got}}. Expected: {{.expected}}."
  es: "El campo «{{.field}}» trae un valor inesperado: {{.got}}. Se esperaba: {{.expected}}."
reason.schema_extra:
  en: "The field “{{.field}}” is not one that was agreed."
  es: "El campo «{{.field}}» no es uno de los acordados."
reason.value_missing:
  en: "A value that is needed is missing: {{.expression}} gave nothing."
  es: "Falta un dato necesario: {{.expression}} no dio nada."
reason.path_unsafe:
  en: "The value of {{.expression}} would have sent the request to the wrong address."
  es: "El valor de {{.expression}} habría enviado la petición a una dirección equivocada."
reason.quote_unsafe:
  en: "A value from {{.expression}} has a quote or other text that would have changed the query around it, so nothing was sent. In the config, pass the value through odata, sql or soql and drop the quotes around it, or escape it as that system needs."
  es: "Un valor de {{.expression}} lleva comillas u otro texto que habría alterado la consulta en la que va, así que no se envió nada. En la configuración, pasa el valor por odata, sql o soql y quita las comillas que lo rodean, o escápalo como pida ese sistema."
