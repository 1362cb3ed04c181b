# The drills' config. The ERP honours no keys and the CRM can't be searched, so
# nothing but Relevo stands between a retry and a second order.
owner: support@example.com

sources:
  shop:
    provider: shopify
    secrets:
      - value: ${SECRET}
    contracts:
      orders/*:
        schema:
          type: object
          required: [id, order_number, total_price]
          properties:
            total_price: {type: string}
  erp-shipments:
    poll:
      system: erp
      list: {path: /shipments, query: {since: \($from), page: \($page), per_page: 2}, items: '.items[]'}
      key: .id
      updated_at: .updated_at
      since: 2020-01-01
    event:
      entity: order:\(.external_id)

systems:
  shop:
    url: ${SHOP_URL}/admin/api
    auth:
      api_key: {header: X-Shopify-Access-Token, value: '${SECRET}'}
  erp:
    url: ${ERP_URL}/api
    auth:
      oauth2: {token_url: '${ERP_URL}/oauth/token', client_id: relevo, client_secret: '${SECRET}'}
    timeout: 2s
    settle: 3s
    retry: {first: 200ms, max: 1s}
    breaker: {cooldown: 1s}
  crm:
    url: ${CRM_URL}
    settle: 1s

flows:
  new-order:
    source: shop
    types: [orders/create]
    group: order-data
    steps:
      - name: order
        system: erp
        path: /orders
        json: '{ref: .order_number, external_id: .id, total: .total_price, currency}'
        once: create-order:\(.id)
        lookup: {path: /orders, query: {ref: \(.order_number)}, found: .items}
        reference: .id
      - name: sale
        system: crm
        once: create-sale:\(.id)
        repeatable: false
        soap:
          action: urn:crm/AddSale
          security: {user: relevo, password: '${SECRET}'}
          body: <AddSale xmlns="urn:crm"><Order>\(.order_number)</Order><Amount>\(.total_price)</Amount></AddSale>
        result: .AddSaleResponse
        reference: .SaleId

  changed-order:
    source: shop
    types: [orders/updated]
    group: order-data
    late: skip
    after: {flow: new-order, within: 24h}
    steps:
      - {name: update, system: erp, method: PUT, path: '/orders/\($refs.erp)', json: '{total: .total_price}'}

  shipment:
    source: erp-shipments
    steps:
      - {name: fulfil, system: shop, method: PUT, path: '/orders/\(.external_id)/fulfillment.json', json: '{tracking_number: .tracking}'}

reconciliations:
  orders:
    entity: order:\(.id)
    truth:
      system: shop
      list: {path: /orders.json, query: {updated_at_min: \($from)}, items: '.orders[]'}
      get: {path: /orders.json, query: {name: \($key)}, found: .orders}
      key: .order_number
      updated_at: .updated_at
      fields: {total: .total_price}
    copy:
      system: erp
      list: {path: /orders, query: {since: \($from)}, items: '.items[]'}
      get: {path: /orders, query: {ref: \($key)}, found: .items}
      key: .ref
      fields: {total: .total}
    compare:
      total: {as: money}
    fix:
      missing: {flow: new-order}
