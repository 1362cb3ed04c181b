owner: ${OWNER_EMAIL}

jq: |
  # The statuses that make a sales order. Add "on-hold" to send orders that await a bank transfer.
  def accepted: .status | IN("processing", "completed");
  def by_order($id): "externalDocumentNumber eq 'WC-\($id)'";
  def email: (.billing.email | values | select(. != "") | ascii_downcase) // error("the order has no e-mail address");
  def full_name: [.first_name, .last_name | values | select(. != "")] | join(" ");
  # Goods and shipping, each after discounts and before tax. Business Central needs an item SHIPPING.
  def lines:
    if .fee_lines != [] then error("the order has fees, which this recipe does not map") end
    | [(.line_items[] | {sku: (.sku // ""), name, quantity, total}),
       (.shipping_lines[] | {sku: "SHIPPING", name: .method_title, quantity: 1, total})]
    | map(.sku |= ascii_upcase);

sources:
  woocommerce:
    label: {es: Tienda, en: Shop}
    provider: woocommerce
    secrets:
      - value: ${WOO_WEBHOOK_SECRET}

systems:
  bc:
    label: Business Central
    url: ${BC_COMPANY_URL}
    auth:
      oauth2:
        token_url: ${BC_TOKEN_URL}
        client_id: ${BC_CLIENT_ID}
        client_secret: ${BC_CLIENT_SECRET}
        client_auth: body
        scopes: ['https://api.businesscentral.dynamics.com/.default']
    concurrency: 4
    settle: 10m   # Business Central lets a request run for that long
  woo-api:
    label: {es: Tienda, en: Shop}
    url: ${WOO_URL}/wp-json/wc/v3
    auth:
      basic: {user: '${WOO_CONSUMER_KEY}', password: '${WOO_CONSUMER_SECRET}'}

flows:
  order-to-bc:
    label: {es: Pedido nuevo, en: New order}
    source: woocommerce
    types: [order.created, order.updated]   # a pending order goes with the update that says it is paid
    when: accepted
    steps:
      # A replay may come days late, when the order has been cancelled.
      - name: status
        label: {es: Estado del pedido, en: State of the order}
        system: woo-api
        method: GET
        path: /orders/\(.id)
        query: {_fields: status}
        expect:
          error: select(.status and (accepted | not)) | "the order is now \(.status) in WooCommerce"

      # Posting an order in full deletes it, and leaves only its invoice to show that it was there.
      - name: invoices
        label: {es: Facturas, en: Invoices}
        system: bc
        method: GET
        path: /salesInvoices
        query: {$filter: '\(by_order(.id))', $select: number}
        expect: {schema: {required: [value]}}
        result: .value

      - name: items
        label: {es: Productos, en: Items}
        system: bc
        when: $steps.invoices == []
        method: GET
        path: /items
        query:
          $filter: \([lines[].sku | "number eq \(odata)"] | unique | join(" or "))
          $select: id,number
        expect:
          error: |
            .value | arrays | map(.number) as $known | $body | lines[] | select(.sku | IN($known[]) | not)
            | "Business Central has no item \(.sku | tojson), for \(.name)"
        result: INDEX(.value[]; .number)

      - name: customer
        label: {es: Cliente, en: Customer}
        system: bc
        when: $steps.invoices == []
        path: /customers
        json: |
          email as $email | .billing | {
            displayName: first(.company, full_name, $email | values | select(. != "")),
            type: (if (.company // "") == "" then "Person" else "Company" end), email: $email,
            addressLine1: .address_1, addressLine2: .address_2, city, state, postalCode: .postcode, country
          }
        once: customer:\(email)
        once_for: 10m   # later orders look again, and so follow a merge of customers
        lookup:
          first: true
          path: /customers
          query: {$filter: 'email eq \(email | odata)'}
          found: .value

      - name: order
        label: {es: Pedido de venta, en: Sales order}
        system: bc
        when: $steps.invoices == []
        path: /salesOrders
        json: |
          {
            externalDocumentNumber: "WC-\(.id)", customerId: $steps.customer.id,
            orderDate: .date_created[:10], currencyCode: .currency,
            salesOrderLines: [lines[] | .quantity as $quantity | {
              lineType: "Item", itemId: ($steps.items[.sku].id // error("Business Central has no item for \(.name)")),
              quantity, unitPrice: (.total | money_div($quantity; 5))
            }]
          } + ((.shipping | select(.address_1 != "") | {
            shipToName: full_name, shipToAddressLine1: .address_1, shipToAddressLine2: .address_2,
            shipToCity: .city, shipToState: .state, shipToPostCode: .postcode, shipToCountry: .country
          }) // {})
        once: order:\(.id)
        lookup:
          - {first: true, path: /salesOrders, query: {$filter: '\(by_order(.id))'}, found: .value}
          - {path: /salesInvoices, query: {$filter: '\(by_order(.id))'}, found: .value}
        reference: .number

      # Business Central works out the taxes. 0.05 is how far its total may be from the shop's, for rounding.
      - name: total
        label: {es: Comprobación del total, en: Check of the total}
        system: bc
        when: $steps.invoices == []
        method: GET
        path: /salesOrders(\($steps.order.id))
        expect:
          schema: {required: [totalAmountIncludingTax]}
          error: |
            select(.number and (.totalAmountIncludingTax | money_sub($body.total) | abs > 0.05))
            | "\(.number) comes to \(.totalAmountIncludingTax) in Business Central, and \($body.total) in WooCommerce"

  # The order may have shipped, so a person decides what becomes of it.
  flag-cancellation:
    label: {es: Pedido cancelado, en: Cancelled order}
    source: woocommerce
    types: [order.updated]
    when: .status | IN("cancelled", "refunded")
    steps:
      - name: still-open
        label: {es: Pedido de venta abierto, en: Open sales order}
        system: bc
        method: GET
        path: /salesOrders
        query: {$filter: '\(by_order(.id))', $select: number}
        expect:
          error: .value[]? | "\(.number) is still open in Business Central, but \($body.status) in WooCommerce"

# WooCommerce never sends a failed webhook again. This finds the orders that were lost.
reconciliations:
  orders:
    label: {es: Pedidos en Business Central, en: Orders in Business Central}
    schedule: "@hourly"
    # since: 2027-01-15   # your first day, if earlier orders were entered by hand
    entity: order:\($key)
    truth:
      system: woo-api
      list:
        path: /orders
        query: {modified_after: '\($from | rtrimstr("Z"))', dates_are_gmt: "true", orderby: id, order: asc, per_page: "100"}
        items: .[]
        next_url: $links.next
      get: {path: '/orders/\($key)', found: .}
      key: .id
      updated_at: .date_modified_gmt + "Z"
      when: accepted
      fields: {total: .total, currency: .currency}
    copy:
      system: bc
      list:
        path: /salesOrders
        query: {$filter: 'lastModifiedDateTime gt \($from)'}
        headers: {Prefer: odata.maxpagesize=500}
        items: .value[] | select(.externalDocumentNumber | test("^WC-[0-9]+$"))
        next_url: .["@odata.nextLink"]
      get:
        - {path: /salesOrders, query: {$filter: '\(by_order($key))'}, found: .value}
        - {path: /salesInvoices, query: {$filter: '\(by_order($key))'}, found: .value}
      key: .externalDocumentNumber | ltrimstr("WC-")
      updated_at: .lastModifiedDateTime
      fields: {total: .totalAmountIncludingTax, currency: .currencyCode}
    compare:
      total: {label: {es: Total del pedido, en: Order total}, as: money, tolerance: "0.05"}
    fix:
      missing: {flow: order-to-bc, event: .}
