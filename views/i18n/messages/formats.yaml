# How times, numbers and lists are written.
time.months:
  en: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
  es: "ene feb mar abr may jun jul ago sept oct nov dic"
time.date:
  en: "{{.day}} {{.month}}{{with .year}} {{.}}{{end}}"
  es: "{{.day}} {{.month}}{{with .year}} {{.}}{{end}}"
time.moment: {en: "{{.date}} at {{.clock}}", es: "el {{.date}} a las {{.clock}}"}
time.moment_today: {en: "{{.clock}}", es: "las {{.clock}}"}
time.just_now: {en: "just now", es: "ahora mismo"}
time.ago: {en: "{{.span}} ago", es: "hace {{.span}}"}
time.shortly: {en: "in a moment", es: "en un momento"}
time.in: {en: "in {{.span}}", es: "en {{.span}}"}
time.seconds:
  en: "{{.count}} seconds"
  es: "{{.count}} segundos"
  en1: "1 second"
  es1: "1 segundo"
time.minutes:
  en: "{{.count}} minutes"
  es: "{{.count}} minutos"
  en1: "1 minute"
  es1: "1 minuto"
time.hours:
  en: "{{.count}} hours"
  es: "{{.count}} horas"
  en1: "1 hour"
  es1: "1 hora"
time.days:
  en: "{{.count}} days"
  es: "{{.count}} días"
  en1: "1 day"
  es1: "1 día"
number.thousands: {en: ",", es: "."}
number.point: {en: ".", es: ","}
number.money: {en: "{{.symbol}}{{.number}}", es: "{{.number}}\u00a0{{.symbol}}"}
list.and: {en: "{{.first}} and {{.last}}", es: "{{.first}} y {{.last}}"}
