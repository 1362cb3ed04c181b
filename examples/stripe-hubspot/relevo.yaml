owner: ${OWNER_EMAIL}

jq: |
  def paid: .payment_status == "paid";
  def email: (.customer_details.email | values | ascii_downcase) // error("the payment has no e-mail address");
  # from_minor follows ISO 4217. Stripe departs from it for these three currencies.
  def amount: .currency as $currency | .amount_total
    | if $currency | IN("isk", "ugx") then money_div(100; 0) elif $currency == "mga" then money else from_minor($currency) end;

sources:
  stripe:
    label: Stripe
    provider: stripe
    mode: live   # test for a sandbox; events of the other mode are skipped
    secrets:
      - value: ${STRIPE_WEBHOOK_SECRET}

systems:
  hubspot:
    label: HubSpot
    url: https://api.hubapi.com/crm/objects/2026-09
    auth: {bearer: '${HUBSPOT_TOKEN}'}
    rate: 4/s    # HubSpot allows five searches a second
  stripe-api:
    label: Stripe
    url: https://api.stripe.com/v1
    auth: {bearer: '${STRIPE_API_KEY}'}

flows:
  payment-to-hubspot:
    label: {es: Pago nuevo, en: New payment}
    source: stripe
    # A bank debit completes unpaid, and the second type follows when the money arrives.
    types: [checkout.session.completed, checkout.session.async_payment_succeeded]
    when: .data.object | paid
    steps:
      - name: contact
        label: {es: Contacto, en: Contact}
        system: hubspot
        path: /contacts
        # Stripe has one name. Its first word becomes the first name.
        json: |
          .data.object | [.customer_details.name // "" | scan("\\S+")] as $words
          | {properties: {email: email, firstname: ($words[0] // ""), lastname: ($words[1:] | join(" "))}}
        once: contact:\(.data.object | email)
        once_for: 2m   # later payments look again, and so follow a merge of contacts
        lookup:
          first: true
          path: /contacts/\(.data.object | email)
          query: {idProperty: email}
          found: .

      - name: deal
        label: {es: Negocio, en: Deal}
        system: hubspot
        path: /deals
        json: |
          (.created | todate) as $paid_at | .data.object | {
            properties: {
              stripe_checkout_session: .id,
              dealname: "Stripe \(.client_reference_id // .payment_intent // .id)",
              amount: (amount | tostring), deal_currency_code: (.currency | ascii_upcase),
              pipeline: "${HUBSPOT_PIPELINE}", dealstage: "${HUBSPOT_WON_STAGE}", closedate: $paid_at
            },
            # 3 is HubSpot's own type for "deal to contact".
            associations: [{to: {id: $steps.contact.id}, types: [{associationCategory: "HUBSPOT_DEFINED", associationTypeId: 3}]}]
          }
        once: deal:\(.data.object.id)
        lookup:   # a read by unique property, since HubSpot's search lags behind writes
          first: true
          path: /deals/\(.data.object.id)
          query: {idProperty: stripe_checkout_session}
          found: .
        reference: .id

reconciliations:
  payments:
    label: {es: Pagos en HubSpot, en: Payments in HubSpot}
    schedule: "@hourly"
    window: 48h           # counted from checkout, so make it 21d if you take bank debits
    # since: 2027-01-15   # your first day, if earlier payments already have deals
    entity: checkout.session:\($key)
    truth:
      system: stripe-api
      list:
        path: /checkout/sessions
        query: {status: complete, 'created[gte]': '\($from | fromdate)', limit: "100", starting_after: '\($cursor)'}
        items: .data[]
        next: if .has_more then .data[-1].id else null end
      get: {path: '/checkout/sessions/\($key)', found: .}
      key: .id
      updated_at: .created
      when: paid
      fields: {amount: amount, currency: .currency | ascii_upcase}
    copy:
      system: hubspot
      list:
        path: /deals/search
        json: |
          {
            filterGroups: [{filters: [
              {propertyName: "stripe_checkout_session", operator: "HAS_PROPERTY"},
              {propertyName: "closedate", operator: "GTE", value: "\($from | fromdate)000"}
            ]}],
            properties: ["stripe_checkout_session", "amount", "deal_currency_code"], limit: 200
          } + if $cursor then {after: $cursor} else {} end
        items: .results[]
        next: .paging.next.after
      get:
        path: /deals/\($key)
        query: {idProperty: stripe_checkout_session, properties: 'stripe_checkout_session,amount,deal_currency_code'}
        found: .
      key: .properties.stripe_checkout_session
      updated_at: .updatedAt
      fields: {amount: .properties.amount, currency: .properties.deal_currency_code}
    compare:
      amount: {label: {es: Importe pagado, en: Amount paid}, as: money}
    fix:
      missing: {flow: payment-to-hubspot, event: '{created, livemode, data: {object: .}}'}
