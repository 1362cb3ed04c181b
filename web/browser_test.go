package web

import (
	"context"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"relevo/models"
)

// tab is a tab of headless Chromium.
type tab struct {
	*site
	ctx context.Context
}

func (s *site) openTab() tab {
	s.t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		s.t.Skip("chromium is not installed")
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	s.t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium))...)
	s.t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	s.t.Cleanup(cancel)
	return tab{s, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.must(chromedp.Do(b.ctx, steps...))
}

// load runs steps that lead to another page, and waits for it.
func (b tab) load(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, steps...)
	b.must(err)
}

func (b tab) signIn() {
	b.t.Helper()
	b.do(chromedp.Navigate(b.url+"/?lang=en"),
		chromedp.SendKeys(chromedp.CSS("[name=email]"), b.addUser(models.Support)),
		chromedp.SendKeys(chromedp.CSS("[name=password]"), password))
	b.load(chromedp.KeyEvent(kb.Enter))
}

func (b tab) holds(condition string) bool {
	b.t.Helper()
	holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition))
	b.must(err)
	return holds
}

func (b tab) shows(text string) {
	b.t.Helper()
	shown, err := chromedp.Run(b.ctx, chromedp.Text(chromedp.CSS("main")))
	if err != nil || !strings.Contains(shown, text) {
		b.t.Errorf("the page lacks %q: %s %v", text, shown, err)
	}
}

func TestBrowserFindsAnOrderByKeyboardAndWatchesItFinish(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	stuck := s.seedShop().stuck
	b := s.openTab()
	b.signIn()

	b.do(chromedp.KeyEvent("/" + kb.Backspace + "#1003")) // unlike a keyboard, chromedp types a key that the page has cancelled
	b.load(chromedp.KeyEvent(kb.Enter))
	b.shows("CRM has been failing since")

	b.do(chromedp.Focus(chromedp.CSS(".fold summary")), chromedp.KeyEvent(kb.Enter))
	stuck.succeeds("OPP-10").ends(models.Done)
	b.do(chromedp.WaitVisible(chromedp.CSS("#standing .good")))
	b.shows("It has reached the ERP and the CRM")
	if !b.holds(`document.activeElement.matches(".fold [open] summary")`) {
		t.Error("the refresh moved the focus, or closed what was open")
	}
}

func TestBrowserNeedsNoJavaScript(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.seedShop()
	b := s.openTab()
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	s.must(err)
	b.signIn()

	b.do(chromedp.SendKeys(chromedp.ID("search"), "1002"))
	b.load(chromedp.Click(chromedp.CSS(".search button")))
	b.shows("The ERP refused it")
	b.load(chromedp.Click(chromedp.CSS("[href^='/attempts/']")))
	b.shows("422 Unprocessable")
}

func TestBrowserNeverScrollsSideways(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	shop := s.seedShop()
	s.receive(strings.Repeat("9", 300), func(e *models.Event) { e.Type = strings.Repeat("W", 300) })
	b := s.openTab()
	b.signIn()
	b.do(chromedp.Navigate(s.url + "/?lang=es"))
	for _, path := range shop.pages() {
		b.do(chromedp.Navigate(s.url + path))
		for _, width := range []int64{390, 1100} {
			b.do(chromedp.EmulateViewport(width, 800))
			if !b.holds(`document.documentElement.scrollWidth <= innerWidth`) {
				t.Errorf("%s is wider than %d px", path, width)
			}
		}
	}
}
