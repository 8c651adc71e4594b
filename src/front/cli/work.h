/* The main loop of a worker process. action/worker.h describes its protocol. */
#pragma once

/* Runs the reads of batches and the MCP tools until it is told to stop. Returns the exit code. */
int sc_work(void);
