"""A tray icon with no menu, which prints when it is clicked."""

from PyQt5.QtWidgets import QApplication, QStyle, QSystemTrayIcon

app = QApplication(["Player"])
icon = QSystemTrayIcon(app.style().standardIcon(QStyle.SP_MediaPlay))
icon.activated.connect(lambda _: print("activated", flush=True))
icon.show()
app.exec()
