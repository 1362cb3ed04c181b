owner: ${OWNER_EMAIL}

sources:
  shop:
    label: {es: Tienda, en: Shop}
    provider: shopify
    secrets:
      - value: ${SHOPIFY_SECRET}

systems:
  crm:
    label: CRM
    url: ${CRM_URL}
    settle: 2m   # no shorter than the longest that the server lets a call run

flows:
  sale-to-crm:
    label: {es: Venta nueva, en: New sale}
    source: shop
    types: [orders/create]
    steps:
      - name: sale
        label: {es: Venta, en: Sale}
        system: crm
        soap:
          version: "1.1"
          action: urn:crm/AddSale
          security: &user {user: '${CRM_USER}', password: '${CRM_PASSWORD}'}
          body: |
            <AddSale xmlns="urn:crm">
              <Order>\(.id)</Order>
              <Customer>\(.billing_address.name)</Customer>
              <Line each=".line_items[]"><Sku>\(.sku)</Sku><Quantity>\(.quantity)</Quantity></Line>
            </AddSale>
        once: sale:\(.id)
        lookup:   # a server fault may come after the write
          soap:
            version: "1.1"
            action: urn:crm/FindSales
            security: *user
            body: <FindSales xmlns="urn:crm"><Order>\(.id)</Order></FindSales>
          found: .FindSalesResponse.Sale
        result: .AddSaleResponse
        reference: .SaleId
