package server_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bko/bko/internal/server"
)

// A tab is a page in headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T) context.Context {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.UserDataDir(t.TempDir()), chromedp.DisableGPU,
			chromedp.WSURLReadTimeout(2*time.Minute), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		for _, flag := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"} {
			options = append(options, chromedp.Flag(flag, true))
		}
		allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
		t.Cleanup(stop)
		browser, _ := chromedp.NewContext(allocator)
		t.Cleanup(func() { _ = chromedp.Cancel(browser) }) // waits for it to stop writing to its folder
		if err := chromedp.Do(browser); err != nil {
			t.Fatal(err)
		}
		return browser
	}
	t.Skip("there is no Chromium on PATH")
	return nil
}

func openTab(browser context.Context, t *testing.T, model string) *tab {
	url := serve(t, model, server.Options{})
	ctx, cancel := context.WithTimeout(browser, 2*time.Minute)
	t.Cleanup(cancel)
	p := &tab{t, ctx}
	p.do(chromedp.EmulateViewport(1400, 850), chromedp.Navigate(url))
	return p
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *tab) evaluate(expression string) string {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

// await waits for an expression to hold.
func (p *tab) await(format string, args ...any) {
	p.t.Helper()
	expression := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(30 * time.Second); p.evaluate("Boolean("+expression+")") != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%s never held; the page says:\n%s", expression, p.evaluate("document.body.innerText"))
		}
	}
}

// awaitText waits for an element that holds all of some texts.
func (p *tab) awaitText(selector string, texts ...string) {
	p.t.Helper()
	condition := "true"
	for _, text := range texts {
		condition += fmt.Sprintf(" && node.textContent.includes(%q)", text)
	}
	p.await("[...document.querySelectorAll(%q)].some(node => %s)", selector, condition)
}

func (p *tab) click(selector string) {
	p.t.Helper()
	p.await("document.querySelector(%q)", selector)
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p *tab) press(keys string) { p.do(chromedp.KeyEvent(keys)) }

// search starts from the shortcut. The driver types its slash even though the page cancels that, so it is erased.
func (p *tab) search(text string) { p.press("/" + kb.Backspace + text + kb.Enter) }

// photograph saves a screenshot in the folder that BKO_SCREENSHOTS names, if any.
func (p *tab) photograph(name string) {
	if folder := os.Getenv("BKO_SCREENSHOTS"); folder != "" {
		p.await("document.getAnimations().length === 0")
		picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o644)
		}
		if err != nil {
			p.t.Fatal(err)
		}
	}
}

func example(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("..", "..", "examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestPage(t *testing.T) {
	browser := openBrowser(t)

	t.Run("evidence moves the answers", func(t *testing.T) {
		p := openTab(browser, t, example(t, "clinic.bko"))
		p.awaitText("tr", "bob in Flu", "0.100")
		p.photograph("overview")
		p.click(`[data-key="individual bob"]`)
		p.awaitText("h1", "bob")
		p.click(`[aria-label="Observe bob in Fever"]`)
		// 0.1 × (1 − 0.1 × 0.94) / (1 − 0.91 × 0.94)
		p.awaitText("tr", "bob in Flu", "0.627", "+0.527")
		p.click(`[aria-label="Why bob in Flu"]`)
		p.awaitText("aside", "P(?x in Flu | ?x in Patient) = 0.1", "model.bko:7")
		p.photograph("explanation")
		p.await("document.querySelector('aside img')?.naturalWidth > 0")
		p.click("#theme")
		p.await("document.documentElement.dataset.theme === 'dark'")
		p.photograph("dark")

		p.do(chromedp.Reload())
		p.awaitText("tr", "bob in Flu", "0.627")
		p.click(".chip .kind") // an assumption says nothing of its causes
		p.awaitText("tr", "bob in Flu", "0.100")
		p.evaluate("history.back()")
		p.awaitText("tr", "bob in Flu", "0.627")
	})

	t.Run("ruled out answers stay, and impossible evidence is refused", func(t *testing.T) {
		p := openTab(browser, t, example(t, "pets.bko"))
		p.click(`[data-key="individual tom"]`)
		p.awaitText("h1", "tom")
		p.click(`[aria-label="Observe tom in Cat"]`)
		p.awaitText("tr", "tom in Dog", "−0.300")
		p.click(`[aria-label="Observe tom in Dog"]`)
		p.awaitText("#problem", "impossible")
		p.await("document.querySelectorAll('.chip').length === 1")
		p.photograph("refused")
		p.click("#clear")
		p.click(`[aria-label="Rule out tom in Cat"]`)
		p.awaitText(".chip", "not tom in Cat")
		p.do(chromedp.EmulateViewport(420, 800))
		p.await("document.documentElement.scrollWidth <= 420")
		p.photograph("narrow")
	})

	t.Run("the keyboard alone", func(t *testing.T) {
		p := openTab(browser, t, clinic+"P(Mood = good | Sky = blue) = 0.9\nP(Mood = good | Sky = 'dark grey') = 0.2\n")
		p.awaitText("nav", "Sky")
		p.search("sk")
		p.awaitText("h1", "Sky")
		for range 10 {
			if p.evaluate("document.activeElement.ariaLabel") != "Observe Sky = blue" {
				p.press(kb.Tab)
			}
		}
		p.press(kb.Enter)
		p.awaitText("tr", "Mood = good", "0.900")
		p.press(kb.Tab + kb.Tab + kb.Tab + kb.Enter) // the other state takes its place
		p.awaitText("tr", "Mood = good", "0.200")
		p.press(kb.Tab + kb.Tab + kb.Enter)
		p.awaitText("aside h2:focus", "Sky = 'dark grey'")
		p.photograph("variables")
		p.press(kb.Escape)
		p.await(`document.querySelector('aside').hidden && document.activeElement.ariaLabel === "Why Sky = 'dark grey'"`)
		p.search("?x in Fever")
		p.awaitText("h1", "?x in Fever")
	})

	t.Run("markup in names stays text", func(t *testing.T) {
		const name, class, label = `<img src=x onerror=document.title=1>`, `</td><script>document.title=1</script>`, `<b>bold</b> &amp; more`
		p := openTab(browser, t, fmt.Sprintf("source '<i>vet</i>' {\nP('%s' in '%s') = 0.5\nP(Pet | '%[2]s') = 0.5\n}\nlabel Pet %q\n", name, class, label))
		p.awaitText("nav", name, class, label)
		p.click(`[data-key^="individual"]`)
		p.awaitText("h1", name)
		p.click("tbody tr:first-child .statement")
		p.awaitText(".chip", name, class)
		p.click("tbody tr:last-child .why")
		p.awaitText("aside", name, class, label, "<i>vet</i>")
		p.await("document.querySelector('aside img')?.naturalWidth > 0")
		p.await("document.querySelectorAll('body :is(script, b, i, img:not([src^=blob], [src^=icon]))').length === 0 && document.title !== '1'")
		p.await("performance.getEntriesByType('resource').every(r => r.name.startsWith(location.origin))")
		p.photograph("markup")
	})
}
