package mcpserver

import "testing"

func TestDebugEmulateAndRead(t *testing.T) {
	c := connect(t)
	site := c.site(map[string]string{
		"/": `<link rel=icon href="data:,"><script src=/gone.js></script><p id=out></p><script>out.textContent = 'In ' + navigator.language; console.warn('careful'); null.x</script>
			<button onclick="fetch('/save', {method: 'POST', body: 'name=ada&password=hunter2'}).then(r => r.text()); out.textContent = 'Width ' + screen.width">Save</button>`,
		"/save": "Saved",
	})
	opened := c.call("browse_open", `{"url": %q, "emulate": {"locale": "ko-KR"}}`, site)
	id := opened.field("browser_id")
	c.want(opened, "emulates locale ko-KR")
	c.want(c.call("browse_debug", `{"browser_id": %q}`, id), "script "+site+"/gone.js: 404", "Uncaught TypeError", "at "+site+"/:1:")
	c.want(c.call("browse_debug", `{"browser_id": %q, "log": "console", "filter": "care"}`, id), "[warning] careful")
	c.want(c.call("browse_action", `{"browser_id": %q, "emulate": {"device": "Pixel 7"}, "actions": [{"type": "click", "selector": "button"}], "read": true}`, id),
		`"results"`, "Page ID: live", "\nWidth 412")
	c.want(c.call("browse_debug", `{"browser_id": %q, "log": "requests"}`, id), "\n3 POST "+site+"/save (fetch): 200 OK")
	one := c.call("browse_debug", `{"browser_id": %q, "number": 3}`, id)
	c.want(one, "name=ada&password=••••••", "<main>Saved")
	c.wantNo(one, "hunter2")
	c.want(c.call("browse_goto", `{"browser_id": %q, "url": %q, "read": true}`, id, site), `"changes"`, "\nIn ko-KR")
	c.want(c.call("browse_click", `{"browser_id": %q, "selector": "button", "outline": true}`, id), "browse_inspect mode=page section=N")
	c.want(c.fails("browse_action", `{"browser_id": %q, "emulate": {"timezone": "Mars"}}`, id), "(usage)", "unknown time zone")
	c.want(c.call("browse_open", `{"url": %q, "emulate": {"locale": "fr"}, "read": true}`, site), `"browser_id"`, "\nIn fr")
}
