package llm

import "time"

// Hurry shortens the client's waits.
func (c *Client) Hurry(timeout time.Duration) { c.timeout, c.firstWait = timeout, time.Millisecond }
