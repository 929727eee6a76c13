"""A browser tab without JavaScript: it sends what its page holds, however old that page is."""

from html.parser import HTMLParser
from types import SimpleNamespace


class Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.buttons, self.inside, self.name = [], [], None, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append(SimpleNamespace(action=given.get("action"), fields={}))
        if not self.forms or "disabled" in given:
            return
        form = self.forms[-1]
        if tag == "button":
            self.inside = tag
            self.buttons.append(SimpleNamespace(form=form, label="", name=given.get("name"), value=given.get("value")))
        elif tag in ("textarea", "select"):
            self.inside, self.name = tag, given["name"]
        elif tag == "option" and ("selected" in given or self.name not in form.fields):
            form.fields[self.name] = [given["value"]]
        elif tag == "input" and "name" in given:
            is_tick = given.get("type") in ("checkbox", "radio")
            if "checked" in given or not is_tick:
                form.fields.setdefault(given["name"], []).append(given.get("value", "on" if is_tick else ""))

    def handle_data(self, data):
        if self.inside == "textarea":
            self.forms[-1].fields[self.name] = [data.removeprefix("\n").replace("\n", "\r\n")]
        elif self.inside == "button":
            self.buttons[-1].label += data

    def handle_endtag(self, tag):
        if tag == self.inside:
            self.inside = None


class Tab:
    def __init__(self, person, name, *args):
        self.client, self.page = person.client, person.get(name, *args)

    def fields(self, label):
        """What the form with this button holds."""
        return {name: values[-1] for name, values in self._button(label).form.fields.items()}

    def press(self, label, **typed):
        """None unticks a box."""
        button = self._button(label)
        data = button.form.fields | typed | ({button.name: button.value or ""} if button.name else {})
        data = {name: value for name, value in data.items() if value is not None}
        self.page = self.client.post(button.form.action or self.page.request["PATH_INFO"], data, follow=True)
        return self.page

    def _button(self, label):
        return next(each for each in Forms(self.page.content.decode()).buttons if each.label.strip().startswith(label))
