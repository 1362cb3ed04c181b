# The demo's config. It is an ordinary one, which you can change, rehearse and publish.
owner: support@example.com
timezone: Europe/Madrid

jq: |
  def customer_name: "\(.customer.first_name) \(.customer.last_name)";
  def order_state: if .cancelled_at then "cancelled" else "confirmed" end;
  def erp_lines: [.line_items[] | {sku: (.sku | table("skus").item), description: .title, quantity, price}];

tables:
  skus:
    label: {es: Artículos del ERP, en: Items in the ERP}
    columns: [sku, item]
    edit: support

sources:
  shop:
    label: {es: Tienda, en: Shop}
    provider: shopify
    secrets:
      - value: ${SHOP_SECRET}
    account: la-despensa.myshopify.com
    contracts:
      orders/*:
        schema:
          type: object
          required: [id, order_number, total_price, currency, line_items]
          properties:
            total_price: {type: string}
  # The ERP sends no webhooks. A real poll would run every minute or so.
  erp-shipments:
    label: {es: Envíos del ERP, en: ERP shipments}
    poll:
      system: erp
      every: 5s
      list: {path: /shipments, query: {since: \($from), page: \($page)}, items: '.items[]'}
      key: .id
      updated_at: .updated_at
      since: ${POLLED_SINCE}
      type: '"shipment.created"'
    event:
      entity: order:\(.external_id)
      aliases: [.tracking]
      milestones: {shipped: .updated_at}

systems:
  shop:
    label: {es: Tienda, en: Shop}
    url: ${SHOP_URL}/admin/api
    auth:
      api_key: {header: X-Shopify-Access-Token, value: '${SHOP_TOKEN}'}
    timeout: 5s
  erp:
    label: ERP
    url: ${ERP_URL}/api
    auth:
      oauth2: {token_url: '${ERP_URL}/oauth/token', client_id: relevo, client_secret: '${ERP_SECRET}'}
    expect: {error: .error.message}
    timeout: 5s
    settle: 5s
    retry: {first: 1s, max: 15s}
    breaker: {cooldown: 10s}
  crm:
    label: CRM
    url: ${CRM_URL}
    timeout: 5s
    settle: 5s
    retry: {first: 1s, max: 15s}
    breaker: {cooldown: 10s}

flows:
  new-order:
    label: {es: Pedido nuevo, en: New order}
    source: shop
    types: [orders/create]
    group: order-data
    steps:
      - name: customer
        label: {es: Cliente, en: Customer}
        system: erp
        path: /customers
        fields:
          email: .email
          name: customer_name
          company: .billing_address.company
          phone: .customer.phone
          city: .billing_address.city
        once: customer:\(.customer.id)
        lookup: {path: /customers, query: {email: \(.email)}, found: .items, first: true}
        expect: {schema: {type: object, required: [id]}}

      - name: order
        label: {es: Pedido, en: Order}
        system: erp
        path: /orders
        fields:
          ref: .order_number
          external_id: .id
          customer_id: $steps.customer.id
          total: .total_price
          currency: .currency
          lines:
            each: .line_items[]
            fields:
              sku: .sku | table("skus").item
              description: .title
              quantity: .quantity
              price: .price
        once: create-order:\(.id)
        lookup: {path: /orders, query: {ref: \(.order_number)}, found: .items}
        expect: {schema: {type: object, required: [id]}}
        reference: .id
        undo:
          label: {es: Borrado del pedido, en: Deletion of the order}
          method: DELETE
          path: /orders/\($steps.order.id)

      # The CRM honours no keys and this step has no lookup, so a lost answer goes to a person.
      - name: sale
        label: {es: Venta, en: Sale}
        system: crm
        once: create-sale:\(.id)
        repeatable: false
        soap:
          action: urn:crm/AddSale
          security: {user: relevo, password: '${CRM_PASSWORD}'}
          body: |
            <AddSale xmlns="urn:crm">
              <Order>\($steps.order.id)</Order>
              <Amount>\(.total_price)</Amount>
              <Currency>\(.currency)</Currency>
              <Customer>\(.billing_address.company // customer_name)</Customer>
              <Email>\(.email)</Email>
              <Line each=".line_items[]"><Sku>\(.sku)</Sku></Line>
            </AddSale>
        result: .AddSaleResponse
        reference: .SaleId

  changed-order:
    label: {es: Pedido modificado, en: Changed order}
    source: shop
    types: [orders/updated]
    group: order-data
    late: skip
    after: {flow: new-order, within: 24h}
    steps:
      - name: update
        label: {es: Cambio del pedido, en: Change to the order}
        system: erp
        method: PUT
        path: /orders/\($refs.erp)
        json: '{total: .total_price, state: order_state, lines: erp_lines}'

  cancelled-order:
    label: {es: Pedido cancelado, en: Cancelled order}
    source: shop
    types: [orders/cancelled]
    group: order-data
    after: {flow: new-order, within: 24h}
    steps:
      - name: cancel
        label: {es: Cancelación, en: Cancellation}
        system: erp
        path: /orders/\($refs.erp)/cancel
        json: '{}'
        repeatable: true
      - name: remove-sale
        label: {es: Baja de la venta, en: Removal of the sale}
        system: crm
        when: $refs.crm != null
        repeatable: true
        soap:
          action: urn:crm/RemoveSale
          security: {user: relevo, password: '${CRM_PASSWORD}'}
          body: <RemoveSale xmlns="urn:crm"><SaleId>\($refs.crm)</SaleId></RemoveSale>

  shipment:
    label: {es: Envío, en: Shipment}
    source: erp-shipments
    steps:
      - name: fulfil
        label: {es: Número de seguimiento, en: Tracking number}
        system: shop
        method: PUT
        path: /orders/\(.external_id)/fulfillment.json
        json: '{tracking_number: .tracking}'

deadlines:
  ship-in-two-days:
    label: {es: Enviar en dos días laborables, en: Ship within two working days}
    entity: order
    reach: shipped
    within: 18h
    of: paid
    calendar: warehouse
calendars:
  warehouse: {days: [mon, tue, wed, thu, fri, sat], hours: '09:00-18:00'}

# A real one would run every hour or so, with the default grace.
approvals:
  - {over: 1000 EUR, managers: 2}

reconciliations:
  orders:
    label: {es: Pedidos en el ERP, en: Orders in the ERP}
    schedule: '@every 20s'
    since: ${OPENED}
    grace: 10s
    entity: order:\(.id)
    truth:
      system: shop
      list:
        path: /orders.json
        query: {updated_at_min: \($from), updated_at_max: \($to), page_info: \($cursor), limit: 250}
        items: .orders[]
        next: .next_page_info
      get: {path: /orders.json, query: {name: \($key)}, found: .orders}
      key: .order_number
      updated_at: .updated_at
      fields: {total: .total_price, currency: .currency, status: order_state}
    copy:
      system: erp
      list: {path: /orders, query: {since: \($from), until: \($to), page: \($page), per_page: 200}, items: '.items[]'}
      get: {path: /orders, query: {ref: \($key)}, found: .items}
      key: .ref
      reference: .id
      updated_at: .updated_at
      fields: {total: .total, currency: .currency, status: .state}
    compare:
      total: {label: {es: Total del pedido, en: Order total}, as: money}
    fix:
      missing: {flow: new-order}
      different: {flow: changed-order}
