package browser_test

import (
	"context"
	"fmt"

	"awr/browser"
	"awr/reader"
)

func ExampleRenderer() {
	renderer := browser.NewRenderer(browser.RendererOptions{})
	defer renderer.Close()

	const html = `<title>Ferries</title><main></main>
		<script>document.querySelector("main").textContent = "Boats leave every " + 4 * 15 + " minutes."</script>`
	page, err := reader.ConvertHTML(context.Background(), html, "", reader.Options{Render: reader.RenderAlways, Renderer: renderer})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(page.Regions[0].Blocks[0].Markdown)
	// Output: Boats leave every 60 minutes.
}
