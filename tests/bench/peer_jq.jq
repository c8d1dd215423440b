# Of each operation in communication.json: step, kind, name, group_id, elapsed_us and bytes.
to_entries[] | .key[4:] as $step
| .value | to_entries[] | .key as $kind
| .value | to_entries[] | select(.key != "Total Op Info")
| (.key / "@") as [$name, $group]
| (.value["Communication Time Info"]["Elapse Time(ms)"] * 1000) as $elapsed
| .value["Communication Bandwidth Info"]
| ((.RDMA["Transit Size(MB)"] + .SDMA["Transit Size(MB)"]) * 1000000) as $bytes
| "\($step),\($kind),\($name),\($group),\($elapsed),\($bytes)"
