"""The default columns of prof-export kernels: our name, the vendor's, and how a cell changes."""

COLUMNS = [
    ("rank", None, "absent"),
    ("capture", None, "absent"),
    ("device", "Device_id", "text"),
    ("step", "Step Id", "text"),
    ("stream", "Stream ID", "text"),
    ("task", "Task ID", "text"),
    ("name", "Name", "text"),
    ("type", "Type", "text"),
    ("core", "Accelerator Core", "text"),
    ("start_us", "Start Time(us)", "stamp"),
    ("duration_us", "Duration(us)", "time"),
    ("wait_us", "Wait Time(us)", "time"),
    ("block_dim", "Block Dim", "text"),
    ("hf32", "HF32 Eligible", "text"),
    ("input_shapes", "Input Shapes", "shapes"),
    ("input_dtypes", "Input Data Types", "text"),
    ("input_formats", "Input Formats", "text"),
    ("output_shapes", "Output Shapes", "shapes"),
    ("output_dtypes", "Output Data Types", "text"),
    ("output_formats", "Output Formats", "text"),
    ("aic_us", "aicore_time(us)", "time"),
    *((f"aic_{pipe}_us", f"aic_{pipe}_time(us)", "time")
      for pipe in ("mac", "scalar", "mte1", "mte2")),
    ("aic_mte3_us", None, "absent"),
    ("aic_fixpipe_us", "aic_fixpipe_time(us)", "time"),
    ("aiv_us", "aiv_time(us)", "time"),
    *((f"aiv_{pipe}_us", f"aiv_{pipe}_time(us)", "time")
      for pipe in ("vec", "scalar", "mte2", "mte3")),
    ("aic_cycles", "aic_total_cycles", "text"),
    ("aiv_cycles", "aiv_total_cycles", "text"),
]
