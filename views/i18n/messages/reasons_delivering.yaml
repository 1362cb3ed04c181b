# What came of an attempt. Status codes and network errors are on the attempt's own page.
reason.unreachable:
  en: >-
    The system could not be reached, so nothing was sent.{{with .kind}} {{if eq . "name"}}The name in its address was not found.
    {{- else if eq . "certificate"}}Its certificate is not trusted, has expired, or is for another name.
    {{- else if eq . "client_certificate"}}It wants a certificate of Relevo’s, and accepted none.
    {{- else if eq . "handshake"}}It refused the TLS handshake. It may want a certificate of Relevo’s, or have only outdated ciphers.
    {{- else if eq . "not_tls"}}It does not speak https at that address.
    {{- else if eq . "refused"}}The connection was refused: nothing listens at that address.
    {{- else}}Its address is link-local, which a stored config may not call.{{end}}{{end}}
  es: >-
    No se pudo conectar con el sistema, así que no se envió nada.{{with .kind}} {{if eq . "name"}}No se encontró el nombre de su dirección.
    {{- else if eq . "certificate"}}Su certificado no es de confianza, ha caducado o es de otro nombre.
    {{- else if eq . "client_certificate"}}Pide un certificado a Relevo y no aceptó ninguno.
    {{- else if eq . "handshake"}}Rechazó la negociación TLS. Puede que pida un certificado a Relevo o que solo tenga cifrados anticuados.
    {{- else if eq . "not_tls"}}En esa dirección no usa https.
    {{- else if eq . "refused"}}Se rechazó la conexión: nada escucha en esa dirección.
    {{- else}}Su dirección es de enlace local, y una configuración guardada no puede llamarla.{{end}}{{end}}
reason.timed_out:
  en: "No answer came within {{.timeout}}."
  es: "No llegó respuesta en {{.timeout}}."
reason.connection_cut:
  en: "The connection was cut before the answer came."
  es: "La conexión se cortó antes de que llegara la respuesta."
reason.worker_lost:
  en: "Relevo stopped while it was waiting for the answer."
  es: "Relevo se detuvo mientras esperaba la respuesta."
reason.not_sent:
  en: "Time ran out before the request left, so nothing was sent."
  es: "Se agotó el tiempo antes de que saliera la petición, así que no se envió nada."
reason.throttled:
  en: "The system is busy, and asked Relevo to try later."
  es: "El sistema está ocupado y pidió que se intente más tarde."
reason.server_failed:
  en: "The system had a fault of its own{{with .detail}}: “{{.}}”{{end}}."
  es: "El sistema tuvo un fallo interno{{with .detail}}: «{{.}}»{{end}}."
reason.still_in_progress:
  en: "The system is still working on the earlier try."
  es: "El sistema sigue procesando el intento anterior."
reason.token_refused:
  en: "The system did not accept Relevo’s credentials."
  es: "El sistema no aceptó las credenciales de Relevo."
reason.login_refused:
  en: "The system did not let Relevo sign in{{with .detail}}: “{{.}}”{{end}}."
  es: "El sistema no dejó que Relevo iniciara sesión{{with .detail}}: «{{.}}»{{end}}."
reason.login_failed:
  en: "Relevo could not sign in to the system{{with .detail}} ({{.}}){{end}}."
  es: "Relevo no pudo iniciar sesión en el sistema{{with .detail}} ({{.}}){{end}}."
reason.redirected:
  en: "The system says that its address has changed{{with .address}} to {{.}}{{end}}."
  es: "El sistema dice que su dirección ha cambiado{{with .address}} a {{.}}{{end}}."
reason.system_refused:
  en: "{{if .worded_by}}Reason: “{{.detail}}”.{{else if .detail}}The system said: “{{.detail}}”.{{else}}The system said no, and gave no reason.{{end}}"
  es: "{{if .worded_by}}Motivo: «{{.detail}}».{{else if .detail}}El sistema dijo: «{{.detail}}».{{else}}El sistema dijo que no, sin dar un motivo.{{end}}"
reason.answer_unreadable:
  en: "The answer could not be read{{with .detail}}: {{.}}{{end}}."
  es: "No se pudo leer la respuesta{{with .detail}}: {{.}}{{end}}."
reason.answer_too_large:
  en: "The answer is larger than the limit of {{.limit}}."
  es: "La respuesta supera el tamaño máximo de {{.limit}}."
reason.answer_complains:
  en: "It answered as if all were well, but it also said: “{{.detail}}”."
  es: "Respondió como si todo fuera bien, pero también dijo: «{{.detail}}»."
reason.answer_is_page:
  en: "A web page came instead of data, perhaps a sign-in or maintenance page{{with .detail}}: “{{.}}”{{end}}."
  es: "Llegó una página web en lugar de datos, quizá de acceso o de mantenimiento{{with .detail}}: «{{.}}»{{end}}."
reason.search_failed:
  en: "The search for the record failed, so it shows nothing. The system said: “{{.detail}}”."
  es: "La búsqueda del registro falló, así que no demuestra nada. El sistema dijo: «{{.detail}}»."
reason.absence_unproven:
  en: "The search gave no record, but that answer{{with .detail}} (“{{.}}”){{end}} does not prove that there is none."
  es: "La búsqueda no dio ningún registro, pero esa respuesta{{with .detail}} («{{.}}»){{end}} no demuestra que no exista."
reason.proxy_answered:
  en: "It looks like the answer of a proxy in front of the system. Replay this when the system is back."
  es: "Parece la respuesta de un proxy situado delante del sistema. Reenvía esto cuando el sistema vuelva."
reason.records_elsewhere:
  en: "It has records, but not where {{.expression}} looks. Correct “found” in the config."
  es: "Trae registros, pero no donde mira {{.expression}}. Corrige «found» en la configuración."
# What follows a reason that a line in the config would settle.
remedy.answer_complains:
  en: "If that is how it refuses, add this to the request in the config: {{.line}}{{with .otherwise}}. If such an answer is good, add this instead: {{.}}{{end}}"
  es: "Si así es como rechaza, añade esto a la petición en la configuración: {{.line}}{{with .otherwise}}. Si una respuesta así es correcta, añade esto en su lugar: {{.}}{{end}}"
remedy.answer_is_page:
  en: "If a page is its good answer, add this to the request in the config: {{.line}}"
  es: "Si una página es su respuesta correcta, añade esto a la petición en la configuración: {{.line}}"
remedy.absence_unproven:
  en: "A proxy may answer so while the system is down, and to believe it could make a second record. Only if the system itself says in this way that there is none, add this to the search in the config: {{.line}}"
  es: "Un proxy puede responder así mientras el sistema está caído, y creerle podría crear un segundo registro. Solo si es el propio sistema el que dice así que no existe, añade esto a la búsqueda en la configuración: {{.line}}"
reason.lookup_found: {en: "The record is there.", es: "El registro está allí."}
reason.lookup_absent: {en: "The record is not there.", es: "El registro no está allí."}
reason.lookup_several:
  en: "{{.count}} records match, so Relevo cannot tell which is the right one."
  es: "Coinciden {{.count}} registros, así que Relevo no sabe cuál es el bueno."

# How a step or a delivery ended, or why it waits.
reason.step_declined:
  en: "This step does not apply to this event."
  es: "Este paso no se aplica a este evento."
reason.all_declined:
  en: "No step had anything to send."
  es: "Ningún paso tenía nada que enviar."
reason.unchanged:
  en: "Nothing has changed since it was last sent."
  es: "No ha cambiado nada desde el último envío."
reason.found_afterward:
  en: "Relevo checked, and the earlier try did work. It was not sent again."
  es: "Relevo comprobó que el intento anterior sí funcionó. No se volvió a enviar."
reason.found_existing:
  en: "The record was already there, so it was not created again."
  es: "El registro ya existía, así que no se volvió a crear."
reason.once_reused:
  en: "Event {{.first}} had already done this, so it was not done twice."
  es: "El evento {{.first}} ya lo había hecho, así que no se hizo dos veces."
reason.once_differs:
  en: "Event {{.first}} had already done this. This event’s data is different, and was not sent."
  es: "El evento {{.first}} ya lo había hecho. Los datos de este evento son distintos y no se enviaron."
reason.once_being_undone:
  en: "Event {{.first}} is undoing this same change, and it is not yet known how that ended."
  es: "El evento {{.first}} está deshaciendo este mismo cambio y aún no se sabe cómo terminó."
reason.rechecking:
  en: "Relevo is checking that the record is still there."
  es: "Relevo está comprobando que el registro sigue allí."
reason.result_gone:
  en: "“{{.step}}” was done long ago or for someone since erased, and the next steps need personal data from its answer that is no longer kept."
  es: "«{{.step}}» se hizo hace tiempo o para alguien cuyos datos se borraron, y los pasos siguientes necesitan datos personales de su respuesta que ya no se guardan."
reason.doubt_shared:
  en: "Event {{.first}} may already have done this, so sending it could double it."
  es: "Puede que el evento {{.first}} ya lo hiciera, así que enviarlo podría duplicarlo."
reason.resolved:
  en: "{{.actor}} confirmed that it did happen."
  es: "{{.actor}} confirmó que sí se hizo."
reason.late:
  en: "Newer data has already gone to the system, and this would overwrite it."
  es: "El sistema ya recibió datos más recientes y esto los sobrescribiría."
reason.overtaken_by:
  en: "Event {{.event}} has sent newer data."
  es: "El evento {{.event}} ha enviado datos más recientes."
reason.same_write_by:
  en: "Event {{.event}}, which is newer, has taken over this same work."
  es: "El evento {{.event}}, más reciente, se ha encargado de este mismo trabajo."
reason.cancelled_by:
  en: "Event {{.event}} says that it was cancelled, and sending this would bring it back."
  es: "El evento {{.event}} dice que se canceló, y enviar esto lo reactivaría."
reason.done_by:
  en: "Event {{.event}} did all that this one had left to do."
  es: "El evento {{.event}} hizo todo lo que a este le quedaba por hacer."
reason.flow_given_up:
  en: "The flow “{{.flow}}” had to finish first, and was given up. If that is restored, this goes on too."
  es: "Antes tenía que terminar el flujo «{{.flow}}», y se descartó. Si se restaura, esto también seguirá."
reason.name_missing:
  en: "“{{.missing}}” has left the config, and “{{.name}}” may be the same under a new name, so its writes wait. If it is, add `was: {{.missing}}` to it. If not, add `retired: {{`{`}}{{.section}}: [{{.missing}}]}`."
  es: "«{{.missing}}» ha salido de la configuración y «{{.name}}» podría ser lo mismo con otro nombre, así que sus envíos esperan. Si lo es, añádele `was: {{.missing}}`. Si no, añade `retired: {{`{`}}{{.section}}: [{{.missing}}]}`."
reason.name_taken:
  en: "“{{.name}}” is a former name of “{{.successor}}”, which keeps all that was done under it. Its writes wait until it has a name of its own."
  es: "«{{.name}}» es un nombre anterior de «{{.successor}}», que conserva todo lo que se hizo con él. Sus envíos esperan hasta que tenga un nombre propio."
reason.awaits_flow:
  en: "The flow “{{.flow}}” has to finish first."
  es: "Antes tiene que terminar el flujo «{{.flow}}»."
reason.flow_never_done:
  en: "The flow “{{.flow}}” had to finish first, and did not within {{.within}}."
  es: "Antes tenía que terminar el flujo «{{.flow}}», y no lo hizo en {{.within}}."
reason.step_gone:
  en: "The step “{{.step}}” of the flow “{{.flow}}” is no longer in the configuration."
  es: "El paso «{{.step}}» del flujo «{{.flow}}» ya no está en la configuración."
reason.worker_crashed:
  en: "Relevo failed several times while working on this. Its logs say more."
  es: "Relevo falló varias veces al procesarlo. Sus registros dan más detalles."
reason.once_shared:
  en: "It was not undone, because another event relies on the same change."
  es: "No se deshizo, porque otro evento depende del mismo cambio."
