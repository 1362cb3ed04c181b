# What pages say in place of the reasons that quote a rule. `field` is the value that the rule takes, or empty if it does more than take one.
plain.expression_failed:
  en: "A rule in the config does not work on this data{{with .field}} ({{.}}){{end}}."
  es: "Una regla de la configuración no funciona con estos datos{{with .field}} ({{.}}){{end}}."
plain.value_missing:
  en: "A value that is needed is missing{{with .field}}: {{.}}{{end}}."
  es: "Falta un dato necesario{{with .field}}: {{.}}{{end}}."
plain.path_unsafe:
  en: "A value{{with .field}} ({{.}}){{end}} would have sent the request to the wrong address."
  es: "Un dato{{with .field}} ({{.}}){{end}} habría enviado la petición a una dirección equivocada."
plain.field_missing:
  en: "The message does not say {{if eq .key \"event.id\"}}which event it is{{else}}what it is about{{end}}{{with .field}}: it lacks {{.}}{{end}}."
  es: "El mensaje no dice {{if eq .key \"event.id\"}}qué evento es{{else}}de qué trata{{end}}{{with .field}}: le falta {{.}}{{end}}."
plain.field_unreadable:
  en: "The value that puts events in order{{with .field}} ({{.}}){{end}} is neither a number nor a time."
  es: "El dato que ordena los eventos{{with .field}} ({{.}}){{end}} no es un número ni una fecha."
plain.milestone_unreadable:
  en: "The value for the milestone “{{.name}}”{{with .field}} ({{.}}){{end}} is neither true, false nor a time."
  es: "El dato del hito «{{.name}}»{{with .field}} ({{.}}){{end}} no es verdadero, falso ni una fecha."
plain.result_needed:
  en: "The next steps need the record from the other system{{with .field}}, with a value for {{.}}{{end}}."
  es: "Los pasos siguientes necesitan el registro del otro sistema{{with .field}}, con un valor para {{.}}{{end}}."
plain.records_elsewhere:
  en: "It has records, but not where the config looks for them."
  es: "Trae registros, pero no donde los busca la configuración."
plain.reference_taken:
  en: "{{.reference}} is already the id of {{if .entity}}{{.kind}} {{.number}}{{else}}an older record{{end}}. Check that you are looking at the right one."
  es: "{{.reference}} ya es el id de otro registro{{if .entity}}: {{.kind}} {{.number}}{{else}} más antiguo{{end}}. Comprueba que miras el correcto."
plain.quote_unsafe:
  en: "A value{{with .field}} ({{.}}){{end}} has a quote or other text that would have changed the query around it, so nothing was sent. Whoever runs Relevo must mend the config."
  es: "Un dato{{with .field}} ({{.}}){{end}} lleva comillas u otro texto que habría alterado la consulta en la que va, así que no se envió nada. Quien administra Relevo debe corregir la configuración."
