package demo

import (
	"regexp"
	"strings"
	"testing"

	"relevo/test/apptest"
	"relevo/test/apptest/browser"
)

// These pages are for whoever writes the config, and show its names.
var technicalPage = regexp.MustCompile(`^/(events/|attempts/|settings|setup|runbook|receiver/\w+/try)`)

var (
	// What people and other systems wrote stays in their language, as do addresses, headers and a key to add to the config.
	othersWords = regexp.MustCompile(`(?:dijo|fallo interno|Motivo): «[^»]*»|^\s*«[^»]*»\s*$|«public_url»|127\.0\.0\.1|\S+@\S+|\S+\.myshopify\.com|x-shopify-[a-z-]+`)
	notSpanish  = regexp.MustCompile(strings.Join([]string{
		`\b(?i:shop|orders?|customers?|sale ?id|sale|update|remove|ship|lines?|items?|price|quantity|currency|status|name|city|address|billing|number|created|cancelled|confirmed|the|and|with)\b`,
		`\b(?:erp|crm|sku)\b`, // as the config spells them
		`\b[a-z]+_[a-z]+\b`,   // a field's raw name, or an action's code
		`\s\.[a-z]+|\$[a-z]+`, // jq
		`\d\.\d\d?\b`,         // a decimal point
	}, "|"))
)

// plainText has the options of filters too, but no JSON, no code to copy, and not the folds that hold the config's names.
const plainText = `(() => {
	const main = document.querySelector("main").cloneNode(true)
	main.querySelectorAll(".technical, pre, code").forEach(e => e.remove())
	const texts = [document.title], walk = document.createTreeWalker(main, NodeFilter.SHOW_TEXT)
	while (walk.nextNode()) texts.push(walk.currentNode.data)
	return texts
})()`

func checkSpanish(t *testing.T, b *browser.Tab, path string) {
	if technicalPage.MatchString(path) {
		return
	}
	for _, text := range browser.Eval[[]string](b, plainText) {
		if word := notSpanish.FindString(othersWords.ReplaceAllString(text, "")); word != "" {
			t.Errorf("%s has %q, in: %s", path, word, text)
		}
	}
}

func TestTheTourKnowsWhatIsNotSpanish(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"«sale»", "«SaleId»", "line items › 4", "dead_letter.edit", "95.50", "Shop", "por .id", "new-order"} {
		apptest.Equal(t, text, notSpanish.MatchString(text), true)
	}
}
