// Package browser drives headless Chromium for tests. A test that lacks a tool
// is skipped, except in CI, where it fails.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	patience = time.Minute
	maxTabs  = 150 // presses of the Tab key before a control counts as out of reach
)

// Step is something done to a page.
type Step = chromedp.Action[chromedp.Void]

// Tab is a browser of its own, looking at one site.
type Tab struct {
	t    testing.TB
	ctx  context.Context
	site string
}

func lacks(t testing.TB, tool string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", tool)
	}
	t.Skipf("%s is not installed; .ci/run installs it", tool)
}

// Open starts a browser, which ends with the test. site is an address with its scheme.
func Open(t testing.TB, site string) *Tab {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		lacks(t, "chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium),
		chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(patience), chromedp.Flag("disable-component-update", true))
	ctx, cancel := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &Tab{t, ctx, site}
	b.must(chromedp.Do(ctx)) // the browser lives as long as the context of its first call
	return b
}

func (b *Tab) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func run[T any](b *Tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	b.must(err)
	return result
}

// Eval gives the value of a JavaScript expression, or of its promise.
func Eval[T any](b *Tab, expression string) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Do runs steps that stay on the page.
func (b *Tab) Do(steps ...Step) {
	b.t.Helper()
	for _, step := range steps {
		run(b, step)
	}
}

// Load runs steps that lead to another page, and gives its status once it has loaded.
func (b *Tab) Load(steps ...Step) int {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, steps...)
	b.must(err)
	return int(response.Status)
}

// Go opens a path of the site.
func (b *Tab) Go(path string) int {
	b.t.Helper()
	return b.Load(chromedp.Navigate(b.site + path))
}

// SignIn signs in, in English.
func (b *Tab) SignIn(email, password string) {
	b.t.Helper()
	b.Go("/login?lang=en")
	b.Type("[name=email]", email)
	b.Type("[name=password]", password)
	b.Enter()
}

// Type puts text in the field that a CSS selector finds, in place of what it held.
func (b *Tab) Type(selector, text string) {
	b.t.Helper()
	b.Do(chromedp.Focus(chromedp.CSS(selector)))
	Eval[bool](b, `document.activeElement.select(), true`)
	b.Keys(text)
}

// Fill takes pairs of a field's name and what to put in it. In a list, that is the start of an option's text.
func (b *Tab) Fill(pairs ...string) {
	b.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		filled := Eval[bool](b, fmt.Sprintf(`((field, text) => {
			if (!field?.checkVisibility()) return false;
			field.value = field.options ? [...field.options].find(option => option.text.startsWith(text)).value : text;
			return field.dispatchEvent(new Event("input", {bubbles: true}));
		})([...document.getElementsByName(%q)].find(field => field.type != "hidden"), %q)`, pair[0], pair[1]))
		if !filled {
			b.t.Fatalf("no field %s is in sight: %s", pair[0], b.Text())
		}
	}
}

// Keys types wherever the focus is.
func (b *Tab) Keys(text string) { b.t.Helper(); b.Do(chromedp.KeyEvent(text)) }

// Enter presses that key, and waits for the page that it leads to.
func (b *Tab) Enter() { b.t.Helper(); b.Load(chromedp.KeyEvent(kb.Enter)) }

// TabTo presses Tab until the focus is on a control with this text.
func (b *Tab) TabTo(text string) {
	b.t.Helper()
	for range maxTabs {
		b.Keys(kb.Tab)
		if Eval[bool](b, fmt.Sprintf(`(e => e != document.body && (e.labels?.[0] ?? e).innerText.includes(%q))(document.activeElement)`, text)) {
			return
		}
	}
	b.t.Fatalf("the keyboard cannot reach %q", text)
}

// Click clicks the first link, button, summary or label of the page's main part
// that shows this text.
func (b *Tab) Click(text string) { b.t.Helper(); b.Do(b.click(text)) }

// Follow is Click for what leads to another page.
func (b *Tab) Follow(text string) { b.t.Helper(); b.Load(b.click(text)) }

func (b *Tab) click(text string) Step {
	b.t.Helper()
	at := Eval[[]float64](b, fmt.Sprintf(`(() => {
		const shown = [...document.querySelectorAll("main :is(a, button, summary, label)")].filter(e => e.checkVisibility());
		const found = shown.find(e => e.innerText.trim() == %[1]q) ?? shown.find(e => e.innerText.includes(%[1]q));
		if (!found) return [];
		found.scrollIntoView({block: "center"});
		const box = found.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})()`, text))
	if len(at) == 0 {
		b.t.Fatalf("nothing to click says %q in: %s", text, b.Text())
	}
	return chromedp.MouseClickXY(at[0], at[1])
}

// Text is what the page's main part shows, on one line.
func (b *Tab) Text() string {
	b.t.Helper()
	return strings.Join(strings.Fields(Eval[string](b, `document.querySelector("main").innerText`)), " ")
}

// Shows fails the test unless the page shows every text.
func (b *Tab) Shows(texts ...string) {
	b.t.Helper()
	shown := b.Text()
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			b.t.Fatalf("the page lacks %q: %s", text, shown)
		}
	}
}

// Awaits waits for a page that refreshes itself to show a text.
func (b *Tab) Awaits(text string) {
	b.t.Helper()
	Eval[bool](b, fmt.Sprintf(`new Promise(done => {
		const look = () => document.querySelector("main").innerText.replace(/\s+/g, " ").includes(%q) && done(true);
		new MutationObserver(look).observe(document.body, {subtree: true, childList: true, characterData: true});
		setTimeout(done, %d, false);
		look();
	})`, text, (patience*3/4).Milliseconds()))
	b.Shows(text)
}

// NoScripts switches the pages' own JavaScript off.
func (b *Tab) NoScripts() {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.must(err)
}

// Scheme makes the reader prefer "light" or "dark".
func (b *Tab) Scheme(name string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}},
	})
	b.must(err)
}

// Resize sets the size of the window.
func (b *Tab) Resize(width, height int64) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(width, height))
}

// ScrollsSideways reports whether the page is wider than its window.
func (b *Tab) ScrollsSideways() bool {
	b.t.Helper()
	return Eval[bool](b, `document.documentElement.scrollWidth > innerWidth`)
}

// Screenshot is a PNG of what the window shows.
func (b *Tab) Screenshot() []byte { b.t.Helper(); return run(b, chromedp.CaptureScreenshot()) }
