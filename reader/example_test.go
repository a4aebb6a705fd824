package reader_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"awr/reader"
)

// exampleSite serves two pages, the first of which links to the second.
func exampleSite() *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/fares" {
			fmt.Fprint(w, `<title>Fares</title><p>A crossing costs 4 euros.`)
		} else {
			fmt.Fprint(w, `<title>Ferries</title><p>See the <a href="/fares">fares</a>.`)
		}
	}))
}

// savedPage saves a page that has one link in a new folder, which it returns.
func savedPage(site string) string {
	page, err := reader.ConvertHTML(context.Background(), `<a href="/fares">Fares</a>`, site, reader.Options{})
	if err != nil {
		log.Fatal(err)
	}
	state, err := os.MkdirTemp("", "awr")
	if err != nil {
		log.Fatal(err)
	}
	if err := page.Save(state); err != nil {
		log.Fatal(err)
	}
	return state
}

func ExampleConvertHTML() {
	html := `<h1>Winter service</h1><p>See the <a href="/fares">fare table</a>.<p><button>Book</button>`
	page, err := reader.ConvertHTML(context.Background(), html, "https://ferries.example/", reader.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(page.Markdown())
	// Output:
	// # Winter service
	//
	// - Page ID: P1
	// - Host: ferries.example
	// - Links: 1
	// - Elements: 1
	//
	// ## Main Content
	//
	// ### Winter service
	//
	// See the fare table [L1].
	//
	// [button#B1: Book]
}

func ExampleConvertURL() {
	site := exampleSite()
	defer site.Close()

	page, err := reader.ConvertURL(context.Background(), site.URL, reader.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(page.Title, page.Links[0].ID, page.Links[0].Kind)
	// Output: Ferries L1 internal
}

func ExampleResolveLink() {
	state := savedPage("https://ferries.example/")
	defer os.RemoveAll(state)

	link, err := reader.ResolveLink(context.Background(), state, "P1", "L1")
	if err != nil {
		panic(err)
	}
	fmt.Println(link.URL)
	// Output: https://ferries.example/fares
}

func ExampleOpenLink() {
	site := exampleSite()
	defer site.Close()
	state := savedPage(site.URL)
	defer os.RemoveAll(state)

	next, err := reader.OpenLink(context.Background(), state, "P1", "L1", reader.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(next.ID, next.Title)
	// Output: P2 Fares
}
