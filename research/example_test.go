package research_test

import (
	"context"
	"fmt"
	"log"

	"awr/browser"
	"awr/reader"
	"awr/research"
)

func ExampleRun() {
	renderer := browser.NewRenderer(browser.RendererOptions{})
	defer renderer.Close()
	result, err := research.Run(context.Background(), "When does the first ferry leave?", research.Options{
		Model:  research.Model{Provider: "ollama", Model: "qwen3"},
		URLs:   []string{"https://ferries.example/"},
		Reader: reader.Options{Renderer: renderer},
	})
	if result != nil { // A late failure still has evidence to show.
		fmt.Print(result.Markdown())
	}
	if err != nil {
		log.Print(err)
	}
}
