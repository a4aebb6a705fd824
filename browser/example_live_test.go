package browser_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"awr/browser"
)

func ExampleBrowser() {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><button onclick="alert('Booked')">Book</button>`)
	}))
	defer shop.Close()

	ctx := context.Background()
	b := browser.New(browser.Options{Headless: true})
	defer b.Stop()
	if err := b.Start(ctx); err != nil {
		fmt.Println(err)
		return
	}
	tab, _, err := b.OpenTab(ctx, shop.URL)
	if err != nil {
		fmt.Println(err)
		return
	}
	snapshot, err := tab.Snapshot(ctx, browser.SnapshotOptions{Interactive: true})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(snapshot.Text)
	result, err := tab.Do(ctx, browser.Action{Kind: "click", Ref: "e1"})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Changes)
	// Output:
	// - button "Book" [ref=e1]
	// An alert said: "Booked"
}
