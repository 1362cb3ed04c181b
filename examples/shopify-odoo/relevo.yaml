owner: ${OWNER_EMAIL}

jq: |
  def order_ref: "Shopify \(.id)";
  def email: (.email | values | select(. != "") | ascii_downcase) // error("the order has no e-mail address");
  def address($countries): .country_code as $code | {
    street: .address1, street2: .address2, city, zip, phone,
    country_id: ($countries | map(select(.code == $code))[0].id)
  } | with_entries(select(.value));
  # Goods and shipping, each with what it cost after discounts. Odoo needs a product SHIPPING.
  def lines:
    def net: .price as $price | (.quantity | money_mul($price)) as $gross
      | [.discount_allocations[]?.amount] | money_sum as $discount | $gross | money_sub($discount);
    [(.line_items[] | {sku, name, quantity, net: net}),
     (.shipping_lines[] | .quantity = 1 | {sku: "SHIPPING", name: .title, quantity, net: net})];

sources:
  shopify:
    label: {es: Tienda, en: Shop}
    provider: shopify
    secrets:
      - value: ${SHOPIFY_SECRET}

systems:
  odoo:
    label: Odoo
    url: ${ODOO_URL}/json/2
    auth: {bearer: '${ODOO_API_KEY}'}
    headers: {X-Odoo-Database: '${ODOO_DATABASE}'}
    concurrency: 4
    settle: 15m   # no shorter than the longest that your server lets a request run

flows:
  order-to-odoo:
    label: {es: Pedido nuevo, en: New order}
    source: shopify
    types: [orders/create, orders/paid]   # whichever comes first creates the order
    when: .test | not                     # remove this to let test orders through
    steps:
      - name: products
        label: {es: Productos, en: Products}
        system: odoo
        read: true
        path: /product.product/search_read
        json: '{domain: [["default_code", "in", [lines[].sku | values]]], fields: ["default_code"]}'
        expect:
          error: |
            arrays | map(.default_code) as $known | $body | lines[] | . as $line
            | ($known | map(select(. == $line.sku)) | length) as $count | select($count != 1)
            | "Odoo has \($count) products with the reference \(.sku | tojson), for \(.name)"

      - name: countries
        label: {es: Países, en: Countries}
        system: odoo
        read: true
        path: /res.country/search_read
        json: '{domain: [["code", "in", [(.billing_address, .shipping_address).country_code | values]]], fields: ["code"]}'

      - name: customer
        label: {es: Cliente, en: Customer}
        system: odoo
        path: /res.partner/create
        json: |
          {vals_list: [{name: (.billing_address.name // email), email: email} + (.billing_address | address($steps.countries))]}
        once: customer:\(email)
        once_for: 15m   # later orders look again, and so follow a merge of contacts
        lookup:
          first: true
          path: /res.partner/search_read
          json: '{domain: [["email_normalized", "=", email], ["type", "=", "contact"]], fields: ["id"]}'
          found: .
        result: '{id: .[0]}'

      - name: delivery
        label: {es: Dirección de entrega, en: Delivery address}
        system: odoo
        when: .shipping_address != null
        path: /res.partner/create
        json: |
          {vals_list: [.shipping_address | {type: "delivery", parent_id: $steps.customer.id, name} + address($steps.countries)]}
        once: delivery:\(.id)
        lookup:
          first: true
          path: /res.partner/search_read
          json: |
            .shipping_address | {type: "delivery", parent_id: $steps.customer.id, name, street2: false} + address($steps.countries)
            | {domain: [to_entries[] | [.key, "=", .value]], fields: ["id"], limit: 1}
          found: .
        result: '{id: .[0]}'

      - name: order
        label: {es: Pedido de venta, en: Sales order}
        system: odoo
        path: /sale.order/create
        json: |
          INDEX($steps.products[]; .default_code) as $products | {vals_list: [{
            client_order_ref: order_ref, origin: .name,
            partner_id: $steps.customer.id, partner_shipping_id: ($steps.delivery // $steps.customer).id,
            order_line: [lines[] | .quantity as $quantity | [0, 0, {
              product_id: ($products[.sku // ""].id // error("Odoo has no product for \(.name)")),
              name, product_uom_qty: $quantity, price_unit: (.net | money_div($quantity; 6)), discount: 0
            }]]
          }]}
        once: order:\(.id)
        lookup:
          first: true
          path: /sale.order/search_read
          json: '{domain: [["client_order_ref", "=", order_ref]], fields: ["id"]}'
          found: .
        result: '{id: .[0]}'
        reference: .id

      # Odoo works out the taxes. 0.05 is how far its total may be from Shopify's, for rounding.
      - name: total
        label: {es: Comprobación del total, en: Check of the total}
        system: odoo
        read: true
        path: /sale.order/read
        json: '{ids: [$steps.order.id], fields: ["name", "state", "amount_total", "currency_id"]}'
        expect:
          schema: {type: array, minItems: 1}
          error: |
            arrays[] | select(.currency_id[1] != $body.currency or (.amount_total | money_sub($body.current_total_price) | abs > 0.05))
            | "\(.name) comes to \(.amount_total) \(.currency_id[1]) in Odoo, and \($body.current_total_price) \($body.currency) in Shopify"
        result: .[0]

      - name: confirm
        label: {es: Confirmación, en: Confirmation}
        system: odoo
        # To confirm before payment, as for cash on delivery, remove the first condition.
        when: .financial_status == "paid" and $steps.total.state != "cancel"
        path: /sale.order/action_confirm
        json: '{ids: [$steps.order.id]}'
        once: confirm:\(.id)
        lookup:
          first: true
          path: /sale.order/search_read
          json: '{domain: [["id", "=", $steps.order.id], ["state", "=", "sale"]], fields: ["id"]}'
          found: .

  cancel-in-odoo:
    label: {es: Pedido cancelado, en: Cancelled order}
    source: shopify
    types: [orders/cancelled]
    when: .cancelled_at != null and (.test | not)
    after: {flow: order-to-odoo, within: 1h}
    steps:
      - name: find
        label: {es: Pedido de venta, en: Sales order}
        system: odoo
        read: true
        path: /sale.order/search_read
        json: '{domain: [["client_order_ref", "=", order_ref]], fields: ["id"]}'
        expect:
          error: arrays | select(length != 1) | "Odoo has \(length) orders with the reference \($body | order_ref)"

      - name: cancel
        label: {es: Cancelación, en: Cancellation}
        system: odoo
        path: /sale.order/action_cancel
        json: '{ids: [$steps.find[].id], context: {disable_cancel_warning: true}}'
        repeatable: true
