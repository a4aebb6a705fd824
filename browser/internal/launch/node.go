package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	nodeVariable = "PLAYWRIGHT_NODEJS_PATH"
	// oldestNode is the first major version on which the driver runs.
	oldestNode = 20
)

// findNode returns a Node.js that can run the driver in dir. If there is none, lack says why.
func findNode(dir string) (path, lack string) {
	playwrightSetup.Lock()
	chosen := os.Getenv(nodeVariable)
	playwrightSetup.Unlock()
	lack = "no Node.js is on PATH"
	for _, path := range programs(chosen, filepath.Join(dir, "node"), "node", "nodejs") {
		switch version := nodeVersion(path); {
		case version >= oldestNode:
			return path, ""
		case version > 0:
			lack = fmt.Sprintf("%s is Node.js %d, and the driver needs %d or later", path, version, oldestNode)
		default:
			lack = path + " does not run"
		}
	}
	return "", lack
}

// nodeVersion is the major version of a Node.js, or zero if it does not tell.
func nodeVersion(path string) (major int) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	said, _ := exec.CommandContext(ctx, path, "--version").Output()
	_, _ = fmt.Sscanf(string(said), "v%d.", &major)
	return major
}
