"""The steps that `--steps` and a spec's trigger take."""


def click(selector, **keys):
    return {"action": "click", "selector": selector, **keys}


def fill(selector, value):
    return {"action": "fill", "selector": selector, "value": value}


def press(key):
    return {"action": "press", "value": key}
