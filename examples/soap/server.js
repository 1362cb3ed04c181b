// A CRM that speaks SOAP at /crm, and lists what it has stored at /sales.
// Three SKUs make it fail: UNKNOWN is refused, BUSY fails once before the write, and CRASH fails after it.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import soap from "soap";

const [port, version] = process.argv.slice(2);
const sales = [];
const failedOnce = new Set();

function fault(byCaller, text) {
  if (version === "1.2") {
    return { Fault: { Code: { Value: byCaller ? "soap:Sender" : "soap:Receiver" }, Reason: { Text: text }, statusCode: byCaller ? 400 : 500 } };
  }
  return { Fault: { faultcode: byCaller ? "soap:Client" : "soap:Server", faultstring: text, statusCode: 500 } };
}

const summary = ({ SaleId, Customer }) => ({ SaleId, Customer });

const Sales = {
  AddSale(sale) {
    const has = (sku) => sale.Line.some((line) => line.Sku === sku);
    if (has("UNKNOWN")) throw fault(true, "No existe el artículo <UNKNOWN>");
    if (has("BUSY") && !failedOnce.has(sale.Order)) {
      failedOnce.add(sale.Order);
      throw fault(false, "The database is busy");
    }
    sales.push({ ...sale, SaleId: `V-${sales.length + 1}` });
    if (has("CRASH")) throw fault(false, "The receipt could not be printed");
    return summary(sales.at(-1));
  },
  FindSales: ({ Order }) => ({ Sale: sales.filter((sale) => sale.Order === Order).map(summary) }),
};

const http = createServer((_, response) => response.end(JSON.stringify(sales)));
const server = soap.listen(http, {
  path: "/crm",
  services: { Crm: { Sales } },
  xml: readFileSync(new URL("crm.wsdl", import.meta.url), "utf8"),
  forceSoap12Headers: version === "1.2",
  callback: () => http.listen(port, "127.0.0.1"),
});
server.authenticate = (security) =>
  security?.UsernameToken?.Username === process.env.CRM_USER && security.UsernameToken.Password?.$value === process.env.CRM_PASSWORD;
