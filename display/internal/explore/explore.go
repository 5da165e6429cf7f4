// Package explore holds the script that draws a chart's description in a browser.
package explore

import (
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

var (
	//go:embed ticks.js
	ticks string
	//go:embed plane.js
	plane string
	//go:embed space.js
	space string
	//go:embed marks.js
	marks string
	//go:embed panes.js
	panes string
	//go:embed explorer.js
	explorer string
	//go:embed hosts.js
	hosts string
)

// Script is one module, because anywidget cannot resolve imports without a server.
var Script = ticks + plane + space + marks + panes + explorer + hosts

// HTML returns markup that replaces picture, an img element, by the scene.
func HTML(picture string, scene *lang.Scene) (string, error) {
	// Marshal escapes < and >, so no text can end the script.
	data, err := json.Marshal(map[string]any{"description": json.RawMessage(scene.Description), "arrays": scene.Arrays})
	return fmt.Sprintf(`<div class="eigenbook-page">%s<script type="application/json">%s</script></div><script type="module">%s
showInPage();</script>`, picture, data, scene.Script), err
}
