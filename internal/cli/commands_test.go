package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"relevo/examples"
	"relevo/internal/gateway/receive/provider"
	. "relevo/test/apptest"
)

func TestHelpVersionAndExitCodes(t *testing.T) {
	f := newFolder(t)
	Contains(t, "the help", f.run("--help", "", 0), "demo", "token create", "RELEVO_DATABASE_URL")
	for _, command := range []string{"", " restore", " user add"} {
		Equal(t, "help"+command, f.run("help"+command, "", 0), f.run(strings.TrimSpace(command+" --help"), "", 0))
	}
	Contains(t, "help on a misspelt command", f.run("help serv", "", 2), `did you mean`)
	Contains(t, "the version", f.run("--version", "", 0), "relevo ")
	Contains(t, "a misspelt command", f.run("serv", "", 2), `did you mean`)
	Contains(t, "a wrong role", f.run("user add a@example.com --role boss", "", 2), "support")
	Contains(t, "no config", f.run("check", "", 1), "`relevo init` writes one")
	Contains(t, "a public demo", f.run("demo --listen 0.0.0.0:0", "", 1), "loopback only")
	Contains(t, "a bare port", f.run("serve --listen 8080", "", 2), "write --listen as HOST:PORT")
	Contains(t, "a URL", f.run("serve --hooks-listen http://localhost", "", 2), "write --hooks-listen as HOST:PORT")
	f.write("relevo.yaml", "ownr: a@example.com\n")
	Equal(t, "a mistake", f.run("check", "", 1), "relevo.yaml:1: ownr: unknown key; did you mean owner?\n")
}

func TestInitWritesAConfigThatWorksAndNeverOverwrites(t *testing.T) {
	f := newFolder(t)
	f.run("init", "", 0)
	written := f.read("relevo.yaml")
	Contains(t, "check", f.run("check", "", 0), "is valid")
	Contains(t, "try", f.run("try shop sample-event.json", "", 0), "order:5800000001001", "POST http://127.0.0.1:9000/api/orders", "create-order:5800000001001")
	Contains(t, "another type", f.run("try shop sample-event.json --type customers/create", "", 0), "stored and skipped")

	Contains(t, "a second init", f.run("init", "", 1), "already exists")
	Equal(t, "the config", f.read("relevo.yaml"), written)
	f.run("init --config other.yaml", "", 0)
	Equal(t, "two configs share a secret", f.read("other.yaml") == written, false)
}

func TestAnEventIsTheSameWhateverEncodingItWasSavedIn(t *testing.T) {
	f := newFolder(t)
	f.run("init", "", 0)
	sample := strings.ReplaceAll(f.read("sample-event.json"), "Sample", "Peña")
	want := f.run("try shop -", sample, 0)
	for _, saved := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		file, err := saved.NewEncoder().String(sample)
		f.Must(err)
		Equal(t, "what try prints", f.run("try shop -", file, 0), want)
	}
	ansi := strings.ReplaceAll(sample, "ñ", "\xf1")
	Contains(t, "Windows-1252", f.run("try shop -", ansi, 1), "is not UTF-8")
	Contains(t, "when it is named", f.run("try shop - -H content-type:application/json;charset=windows-1252", ansi, 0), "Peña Customer")
}

func TestTryFeedsLaterStepsAndHidesSecrets(t *testing.T) {
	f := newFolder(t)
	f.write("relevo.yaml", Shop+`
systems: {erp: {url: 'https://erp.example.com'}}
flows:
  orders:
    source: shop
    steps:
      - {name: create, system: erp, repeatable: false, json: '{key: "${SECRET}", total: .order.total}', reference: .id}
      - {name: confirm, system: erp, repeatable: true, path: '/orders/\($steps.create.id)/\($refs.erp)/\(.order.number)'}`)
	f.write("answer.json", `{"id": "SO 7"}`)
	order := Order("created", 1, 1)
	Contains(t, "with no answer", f.run("try shop -", order, 0), `"key": "${SECRET}"`, `"total": 34.50`, "--answer create=FILE")
	Contains(t, "with one", f.run("try shop - --answer create=answer.json", order, 0), "/orders/SO%207/SO%207/A-1")
	Contains(t, "a failing step", f.run("try shop - --answer create=answer.json", strings.Replace(order, "number", "n", 1), 1), ".order.number")
	Contains(t, "an invalid event", f.run("try shop -", "{}", 1), "invalid_event")
	Contains(t, "an unknown step", f.run("try shop - --answer other=answer.json", order, 1), `a step "other"`)
}

func TestTryKnowsTheAnswersThatADefinitionUses(t *testing.T) {
	f := newFolder(t)
	f.write("relevo.yaml", Shop+`
jq: 'def ids($all): [$all.products[].id];'
systems: {erp: {url: 'https://erp.example.com'}}
flows:
  orders:
    source: shop
    steps:
      - {name: note, system: erp, repeatable: true}
      - {name: products, system: erp, method: GET}
      - {name: create, system: erp, repeatable: false, json: ids($steps)}`)
	Contains(t, "with no answer", f.run("try shop -", Order("created", 1, 1), 0), "Give them with --answer products=FILE\n")
}

func TestTryAndSendForEveryProvider(t *testing.T) {
	f := newFolder(t)
	erp := f.System("ERP", nil)
	var sources, flows strings.Builder
	for name, p := range provider.All {
		guard := "secrets: [{value: 0123456789abcdef0123456789abcdef}]"
		if p.Unsigned {
			guard = "allow_ips: [127.0.0.1]"
		}
		if p.NeedsAccount {
			guard += ", account: 00D000000000001EAA"
		}
		fmt.Fprintf(&sources, "  %[1]s: {provider: %[1]s, %s}\n", name, guard)
		fmt.Fprintf(&flows, "  %[1]s: {source: %[1]s, steps: [{name: a, system: erp, path: /%[1]s, repeatable: false}]}\n", name)
	}
	cfg := "owner: a@example.com\nsystems: {erp: {url: '${ERP}'}}\nsources:\n" + sources.String() + "flows:\n" + flows.String()
	f.write("relevo.yaml", cfg)
	Contains(t, "PayPal's, with no database", f.run("send paypal -", "{}", 1), "only paypal can sign its events")
	f.Env["RELEVO_DATABASE_URL"], f.Env["RELEVO_SECRET_KEY"] = f.URL, SecretKey
	listen := " --listen " + strings.TrimPrefix(f.Start(cfg).Address, "http://")
	for name, p := range provider.All {
		Contains(t, "try for "+name, f.run("try "+name+" -", p.Sample, 0), "POST "+erp.URL+"/"+name)
		f.run("send "+name+" -"+listen, p.Sample, 0)
		f.Await("the event of "+name, func() bool { return len(erp.Calls("POST /"+name)) == 1 })
	}
	Equal(t, "providers", len(erp.Calls("")), 23)
}

func TestTryJudgesAnAnswerAsADeliveryWould(t *testing.T) {
	f := newFolder(t)
	f.write("relevo.yaml", Shop+`
systems: {erp: {url: 'https://erp.example.com', expect: {error: .problem}}}
flows:
  orders:
    source: shop
    steps:
      - {name: create, system: erp, repeatable: false}
      - {name: confirm, system: erp, repeatable: true, json: '$steps.create.id // error("the ERP gave no id")'}`)
	order := Order("created", 1, 1)
	f.write("create.json", `{"problem": "no credit"}`)
	refused := f.run("try shop - --answers .", order, 1)
	Contains(t, "a refusal", refused, "no credit")
	Equal(t, "it went on", strings.Contains(refused, "confirm"), false)
	f.write("create.json", `{}`)
	Contains(t, "the config's own error", f.run("try shop - --answers .", order, 1), "A rule in the config stopped it: the ERP gave no id.")
}

func TestEveryRecipeWorksAsItsGuideSays(t *testing.T) {
	t.Parallel()
	for _, name := range examples.Recipes() {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			printed := f.run("init --recipe "+name, "", 0)
			guide := f.read(examples.GuideName)
			_, variables, _ := strings.Cut(printed, "what to do next.")
			for variable := range strings.FieldsSeq(variables) {
				Contains(t, "the guide", guide, "`"+variable+"`")
				Contains(t, "check, with it unset", f.run("check", "", 1), variable+" is not set")
				if f.Env[variable] = "x"; strings.HasSuffix(variable, "_URL") {
					f.Env[variable] = "https://example.com"
				} else if variable == "FIRST_DAY" {
					f.Env[variable] = "2027-01-01"
				}
			}
			Contains(t, "check", f.run("check", "", 0), "is valid")

			tried := f.run(regexp.MustCompile(`(?m)^relevo (try .*)$`).FindStringSubmatch(guide)[1], "", 0)
			Contains(t, "try", tried, "Flow ", "Nothing was sent.")
			Equal(t, "a step is not built", strings.Contains(tried, "Not built") || strings.Contains(tried, "--answer"), false)
			Equal(t, "the schema", f.read(examples.SchemaName), f.run("schema", "", 0))
		})
	}
}

func TestInitNamesTheRecipes(t *testing.T) {
	Contains(t, "an unknown one", newFolder(t).run("init --recipe sap", "", 1), "shopify-odoo", "stripe-hubspot", "tryton", "woocommerce-business-central")
}
