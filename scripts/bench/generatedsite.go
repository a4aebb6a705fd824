package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
)

// generatedSite serves that many small pages, each with ten children. A page is made when it is
// asked for, since on Linux a child's peak memory is never reported as less than this process's.
type generatedSite int

func (size generatedSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The start page's number is empty, and so zero.
	n, _ := strconv.Atoi(r.URL.Path[strings.LastIndex(r.URL.Path, "-")+1:])
	if n < 0 || n >= int(size) || r.URL.Path != pagePath(n) {
		http.NotFound(w, r)
		return
	}
	// As in real text, a few words are on most pages, and most words on few.
	ranks := rand.NewZipf(rand.New(rand.NewPCG(uint64(n), 0)), 1.1, 3, 50_000)
	words := func(count int) string {
		drawn := make([]string, count)
		for i := range drawn {
			drawn[i] = word(int(ranks.Uint64()))
		}
		return strings.Join(drawn, " ")
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, `<!DOCTYPE html><title>%[1]s</title><nav><a href="/">Home</a></nav><main><h1>%[1]s</h1><p>%s.<h2 id="more">%s</h2><p>%s.<ul>`,
		pageName(n), words(40), words(2), words(40))
	for child := 10*n + 1; child <= 10*n+10 && child < int(size); child++ {
		fmt.Fprintf(w, `<li><a href="%s">%s</a>`, pagePath(child), words(2))
	}
	fmt.Fprint(w, "</ul></main>")
}

func pagePath(n int) string {
	if n == 0 {
		return "/"
	}
	return fmt.Sprintf("/%s-%d", word(n), n)
}

// pageName is a word that only that page has.
func pageName(n int) string { return "x" + word(n) }

// word spells a number in syllables.
func word(n int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var letters []byte
	for ; n > 0 || len(letters) < 4; n /= len(consonants) * len(vowels) {
		letters = append(letters, consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)])
	}
	return string(letters)
}
