// Command awr gives language models the web.
package main

import (
	"os"

	"awr/cmd"
)

func main() { os.Exit(cmd.Main()) }
