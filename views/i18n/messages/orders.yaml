orders.subtitle:
  en: "Where each one stands, as far as Relevo has heard from the systems."
  es: "Cómo está cada uno, según lo que los sistemas han comunicado a Relevo."
orders.kind: {en: "Kind", es: "Clase"}
orders.all_kinds: {en: "All", es: "Todo"}
orders.milestone: {en: "Has reached", es: "Ya está"}
orders.lacks: {en: "But is not yet", es: "Pero aún no está"}
orders.late: {en: "Late", es: "Con retraso"}
orders.late_for: {en: "Late: not {{.milestones}}", es: "Con retraso: no {{.milestones}}"}
orders.milestones: {en: "Milestones", es: "Hitos"}
orders.rereading:
  en: "Relevo has just been upgraded, and is still reading older orders into this list and into search."
  es: "Relevo se acaba de actualizar y aún está incorporando los pedidos antiguos a esta lista y al buscador."

entity_state.needs_person: {en: "Needs a person", es: "Requiere atención"}
entity_state.cancelled: {en: "Cancelled", es: "Cancelado"}
entity_state.waiting: {en: "Waiting", es: "En espera"}
entity_state.done: {en: "Nothing pending", es: "Nada pendiente"}
entity_state.lacks_change: {en: "A change is missing", es: "Falta un cambio"}

presence.not_due: {en: "not sent", es: "sin pasar"}
presence.on_its_way: {en: "on its way", es: "en camino"}
presence.there: {en: "there", es: "está"}
presence.not_sure: {en: "not sure", es: "sin confirmar"}
presence.refused: {en: "not there", es: "no ha llegado"}
presence.removed: {en: "removed", es: "eliminado"}

milestone.paid: {en: "Paid", es: "Pagado"}
milestone.invoiced: {en: "Invoiced", es: "Facturado"}
milestone.shipped: {en: "Shipped", es: "Enviado"}
milestone.delivered: {en: "Delivered", es: "Entregado"}
milestone.refunded: {en: "Refunded", es: "Reembolsado"}
milestone.cancelled: {en: "Cancelled", es: "Cancelado"}
milestone.not_yet: {en: "Not {{.milestone}} yet", es: "Aún no {{.milestone}}"}
milestone.due: {en: "Due by {{.at}}", es: "Plazo: {{.at}}"}
milestone.was_due: {en: "Was due by {{.at}}", es: "Venció: {{.at}}"}

standing.cancelled:
  en: "It has been cancelled since {{.since}}."
  es: "Está cancelado desde {{.since}}."
standing.cancellation_refused:
  en: "The cancellation has not reached {{.system}}, so it is still live there."
  es: "La cancelación no ha llegado a {{.system}}, así que allí sigue vigente."
standing.cancellation_on_its_way:
  en: "The cancellation has yet to reach {{.system}}, where it is still live."
  es: "La cancelación aún tiene que llegar a {{.system}}, donde sigue vigente."
standing.cancellation_not_sure:
  en: "Relevo is not sure that the cancellation reached {{.system}}, so it may still be live there."
  es: "No se sabe con certeza si la cancelación llegó a {{.system}}, así que allí puede seguir vigente."
standing.old_id:
  en: "A correction has made it again under a new id, which Relevo has not sent to {{.system}}. Check that it is changed there."
  es: "Una corrección lo ha creado de nuevo con otro identificador, que Relevo no ha enviado a {{.system}}. Comprueba que se cambie allí."
standing.misdirected:
  en: "“{{.flow}}” went only to {{.reference}}, whose link was undone. Any other record in {{.system}} lacks that change until someone makes it there."
  es: "«{{.flow}}» solo se envió a {{.reference}}, cuyo vínculo se deshizo. A cualquier otro registro de {{.system}} le falta ese cambio hasta que alguien lo haga allí."
standing.late:
  en: "It is late: it has been overdue since {{.due}}, and Relevo has no word that it is {{.milestones}}."
  es: "Va con retraso: el plazo está vencido desde {{.due}} y no consta como {{.milestones}}."
standing.there: {en: "It has reached {{.system}}.", es: "Ya está en {{.system}}."}
standing.not_sure: {en: "Relevo is not sure whether it is in {{.system}}.", es: "No se sabe con certeza si está en {{.system}}."}
standing.refused: {en: "It has not reached {{.system}}.", es: "No ha llegado a {{.system}}."}
standing.removed: {en: "It was removed from {{.system}}.", es: "Se eliminó de {{.system}}."}
standing.on_its_way: {en: "It is on its way to {{.system}}.", es: "Está en camino a {{.system}}."}
standing.nothing_pending: {en: "Nothing is pending.", es: "No queda nada pendiente."}
standing.was_discarded: {en: "Someone discarded its latest event.", es: "Alguien descartó su último evento."}
standing.abandoned: {en: "It was discarded before it was sent to {{.system}}.", es: "Se descartó antes de pasar a {{.system}}."}

# The kinds of entity that senders usually have. Any other goes by its own name.
entity.any: {en: "Record", es: "Registro"}
entity.notice: {en: "Notice of", es: "Aviso de"}
entities.any: {en: "Orders and other records", es: "Pedidos y otros registros"}
entity.order: {en: "Order", es: "Pedido"}
entities.order: {en: "Orders", es: "Pedidos"}
entity.sale.order: {en: "Sales order", es: "Pedido de venta"}
entities.sale.order: {en: "Sales orders", es: "Pedidos de venta"}
entity.customer: {en: "Customer", es: "Cliente"}
entities.customer: {en: "Customers", es: "Clientes"}
entity.contact: {en: "Contact", es: "Contacto"}
entities.contact: {en: "Contacts", es: "Contactos"}
entity.company: {en: "Company", es: "Empresa"}
entities.company: {en: "Companies", es: "Empresas"}
entity.deal: {en: "Deal", es: "Negocio"}
entities.deal: {en: "Deals", es: "Negocios"}
entity.payment: {en: "Payment", es: "Pago"}
entities.payment: {en: "Payments", es: "Pagos"}
entity.payment_intent: {en: "Payment", es: "Pago"}
entities.payment_intent: {en: "Payments", es: "Pagos"}
entity.charge: {en: "Charge", es: "Cargo"}
entities.charge: {en: "Charges", es: "Cargos"}
entity.refund: {en: "Refund", es: "Reembolso"}
entities.refund: {en: "Refunds", es: "Reembolsos"}
entity.invoice: {en: "Invoice", es: "Factura"}
entities.invoice: {en: "Invoices", es: "Facturas"}
entity.subscription: {en: "Subscription", es: "Suscripción"}
entities.subscription: {en: "Subscriptions", es: "Suscripciones"}
entity.product: {en: "Product", es: "Producto"}
entities.product: {en: "Products", es: "Productos"}
entity.stock: {en: "Stock", es: "Existencias"}
entities.stock: {en: "Stock", es: "Existencias"}
entity.item: {en: "Item", es: "Artículo"}
entities.item: {en: "Items", es: "Artículos"}
entity.inventory_item: {en: "Stock item", es: "Artículo"}
entities.inventory_item: {en: "Stock items", es: "Artículos"}
entity.shipment: {en: "Shipment", es: "Envío"}
entities.shipment: {en: "Shipments", es: "Envíos"}
