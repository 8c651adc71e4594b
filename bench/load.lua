-- wrk's script. Its argument is the size of the rows, and it prints its counts as JSON.
wrk.method = "POST"
local threads = {}
right, others = 0, 0

function setup(thread) table.insert(threads, thread) end

function init(arguments) size = tonumber(arguments[1]) end

function response(status, headers, body)
  if status == 200 and body:sub(1, 10) == '{"ok":true' and #body >= size then
    right = right + 1
  else
    others = others + 1
  end
end

function done(summary)
  print(string.format('{"right":%d,"others":%d,"seconds":%f}', threads[1]:get("right"),
    threads[1]:get("others"), summary.duration / 1e6))
end
